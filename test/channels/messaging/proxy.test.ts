import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import t from 'tap'
import { WebSocket, WebSocketServer } from 'ws'
import { proxyAgents } from '../../../src/channels/messaging/proxy.js'
import { clearProxyVariables, startHttpProxy, startSocksProxy } from '../../fakes/proxy.js'
import { listenOnLoopback } from '../../support/loopback.js'

// TLS with a shared key needs no certificate.
const KEY = Buffer.from('a key for tests')
const TLS = { ciphers: 'PSK+HIGH', maxVersion: 'TLSv1.2' }
const CLIENT_TLS = { ...TLS, pskCallback: () => ({ psk: KEY, identity: 'test' }), checkServerIdentity: () => undefined }

t.beforeEach(clearProxyVariables)

async function startSite(t, scheme) {
  const server = ['https', 'wss'].includes(scheme)
    ? https.createServer({ ...TLS, pskCallback: () => KEY })
    : http.createServer()
  const site = { connections: 0 }
  server.on('connection', () => site.connections++)
  server.on('request', (_, response) => response.end('hello'))
  new WebSocketServer({ server }).on('connection', (socket) => socket.send('hello'))
  const { port, close } = await listenOnLoopback(server)
  t.teardown(close)
  const target = `localhost:${port}`
  return Object.assign(site, { target, url: `${scheme}://${target}/` })
}

async function startProxy(t, start, options = {}) {
  const proxy = await start(options)
  t.teardown(proxy.close)
  return proxy
}

async function visit(agentFor, url) {
  const options = { ...CLIENT_TLS, agent: agentFor(url) }
  if (url.startsWith('ws')) {
    const socket = new WebSocket(url, options)
    const [greeting] = await once(socket, 'message')
    socket.terminate()
    return String(greeting)
  }
  const [response] = await once((url.startsWith('https') ? https : http).get(url, options), 'response')
  return text(response)
}

for (const scheme of ['http', 'https', 'ws', 'wss']) {
  t.test(`${scheme}: with no proxy the site is reached directly`, async (t) => {
    const site = await startSite(t, scheme)
    t.equal(await visit(await proxyAgents(undefined), site.url), 'hello')
  })

  for (const [kind, start, method] of [
    ['an HTTP', startHttpProxy, scheme === 'http' ? 'GET' : 'CONNECT'],
    ['a SOCKS', startSocksProxy, 'SOCKS'],
  ]) {
    t.test(`${scheme}: ${kind} proxy gets its password and looks the name up itself`, async (t) => {
      const site = await startSite(t, scheme)
      const proxy = await startProxy(t, start, { login: 'me:p@ss word' })
      t.equal(await visit(await proxyAgents(proxy.url), site.url), 'hello')
      t.strictSame(proxy.passed, [{ method, target: site.target }])
    })
  }

  const own = ['https', 'wss'].includes(scheme) ? 'HTTPS_PROXY' : 'http_proxy'
  t.test(`${scheme}: ${own} comes before ALL_PROXY, and NO_PROXY before both`, async (t) => {
    const site = await startSite(t, scheme)
    const [first, fallback] = [await startProxy(t, startHttpProxy), await startProxy(t, startSocksProxy)]
    for (const [variable, value, passed] of [
      ['ALL_PROXY', fallback.url, [0, 1]],
      [own, first.url, [1, 1]],
      ['NO_PROXY', 'example.test, localhost', [1, 1]],
    ]) {
      process.env[variable] = value
      t.equal(await visit(await proxyAgents(undefined), site.url), 'hello')
      t.strictSame([first.passed.length, fallback.passed.length], passed, variable)
    }
  })
}

t.test('a connection is used again, with and without a proxy', async (t) => {
  for (const start of [undefined, startHttpProxy, startSocksProxy]) {
    const site = await startSite(t, 'https')
    const agentFor = await proxyAgents(start && (await startProxy(t, start)).url)
    const freed = once(agentFor(site.url), 'free')
    await visit(agentFor, site.url)
    await freed
    await visit(agentFor, site.url)
    t.equal(site.connections, 1, start?.name)
  }
})

t.test('a configured proxy overrules the variables', async (t) => {
  const site = await startSite(t, 'http')
  const [configured, other] = [await startProxy(t, startSocksProxy), await startProxy(t, startHttpProxy)]
  Object.assign(process.env, { HTTP_PROXY: other.url, NO_PROXY: '*' })
  await visit(await proxyAgents(configured.url), site.url)
  t.strictSame([configured.passed.length, other.passed.length], [1, 0])
})

t.test('a bare host:port is an HTTP proxy, in the config and in HTTPS_PROXY', async (t) => {
  const site = await startSite(t, 'https')
  const proxy = await startProxy(t, startHttpProxy)
  const { host } = new URL(proxy.url)
  await visit(await proxyAgents(host), site.url)
  process.env.HTTPS_PROXY = host
  await visit(await proxyAgents(undefined), site.url)
  t.equal(proxy.passed.length, 2)
})

t.test('a proxy that turns us away is not bypassed', async (t) => {
  const site = await startSite(t, 'wss')
  for (const start of [startHttpProxy, startSocksProxy]) {
    const proxy = await startProxy(t, start, { login: 'me:right' })
    await t.rejects(visit(await proxyAgents(proxy.url.replace('right', 'wrong')), site.url))
  }
  t.equal(site.connections, 0)
})

t.test('an address that is no proxy is refused without showing its password', async (t) => {
  for (const address of ['ftp://me:hunter2@127.0.0.1', 'http://me:hunter2@127.0.0.1:port']) {
    const error = await proxyAgents(address).catch((error) => error)
    t.match(error, { code: 'PROXY_INVALID', message: /must look like/ })
    t.notMatch(error.stack, 'hunter2')
  }
})
