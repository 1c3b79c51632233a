import { Agent } from 'node:http'
import { Agent as SecureAgent } from 'node:https'
import { GatewayError } from '../../base/errors.js'

const KEEP_ALIVE = { keepAlive: true }
const PROXY_VARIABLE = /^(https?|all)_proxy$/i
const PROXY_PROTOCOL = /^(https?|socks(4a?|5h?)?):$/

/**
 * Gives the keep-alive agent for an http, https, ws or wss URL. Everything goes through `configured`, if that is set.
 * Otherwise HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY decide.
 */
export async function proxyAgents(configured: string | undefined): Promise<(url: string) => Agent> {
  const plain = new Agent(KEEP_ALIVE)
  const secure = new SecureAgent(KEEP_ALIVE)
  const direct = (url: string): Agent => (/^(https|wss):/i.test(url) ? secure : plain)

  const proxyFor = configured ? onlyProxy(configured) : await proxyByEnvironment()
  if (!proxyFor) return direct
  const through = await loadProxyAgents()
  return (url) => {
    const proxy = proxyFor(url)
    return proxy ? through(proxy, url) : direct(url)
  }
}

type ProxyChoice = (url: string) => URL | undefined

function onlyProxy(address: string): ProxyChoice {
  const proxy = parseProxy(address, 'The channel\'s "proxy"')
  return () => proxy
}

async function proxyByEnvironment(): Promise<ProxyChoice | undefined> {
  const addresses = Object.entries(process.env).flatMap(([name, value]) =>
    value && PROXY_VARIABLE.test(name) ? [value] : [],
  )
  if (addresses.length === 0) return undefined
  const { getProxyForUrl } = await import('proxy-from-env')
  return (url) => {
    // Nobody sets WSS_PROXY: a WebSocket goes the way of its handshake.
    const chosen = getProxyForUrl(url.replace(/^ws/i, 'http'))
    if (!chosen) return undefined
    // The library reads a bare "host:port" in HTTPS_PROXY as a proxy that speaks TLS, which curl does not.
    const asWritten = addresses.includes(chosen) ? chosen : chosen.replace(/^https:\/\//, '')
    return parseProxy(asWritten, 'The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY')
  }
}

function parseProxy(address: string, source: string): URL {
  const proxy = URL.parse(address.includes('://') ? address : `http://${address}`)
  if (!proxy?.hostname || !PROXY_PROTOCOL.test(proxy.protocol)) {
    // The address is not quoted, as it may hold a password.
    throw new GatewayError('PROXY_INVALID', `${source} must look like http://host:port or socks5://host:port.`)
  }
  // Where a platform is blocked, so is its name in the local DNS. With socks5h the proxy looks it up.
  if (proxy.protocol === 'socks5:') proxy.protocol = 'socks5h:'
  return proxy
}

async function loadProxyAgents(): Promise<(proxy: URL, url: string) => Agent> {
  const [{ HttpProxyAgent }, { HttpsProxyAgent }, { SocksProxyAgent }] = await Promise.all([
    import('http-proxy-agent'),
    import('https-proxy-agent'),
    import('socks-proxy-agent'),
  ])
  const agents = new Map<string, Agent>()

  function create(proxy: URL, protocol: string): Agent {
    if (proxy.protocol.startsWith('socks')) return new SocksProxyAgent(proxy, KEEP_ALIVE)
    // Plain HTTP is forwarded, since many proxies tunnel to port 443 only. TLS and WebSockets need the tunnel.
    return protocol === 'http:' ? new HttpProxyAgent(proxy, KEEP_ALIVE) : new HttpsProxyAgent(proxy, KEEP_ALIVE)
  }

  return (proxy, url) => {
    const { protocol } = new URL(url)
    const route = `${protocol} ${proxy}`
    const agent = agents.get(route) ?? create(proxy, protocol)
    agents.set(route, agent)
    return agent
  }
}
