// Loopback proxies that record what passes. Whatever host a client names, they dial that port on 127.0.0.1.
import { once } from 'node:events'
import { createServer as createHttpServer, request } from 'node:http'
import { connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'
import { listenOnLoopback } from '../support/loopback.js'

const LOOPBACK = '127.0.0.1'

/** So that only a test which starts a proxy goes through one. */
export function clearProxyVariables() {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name]
}

/** `passed` gets `{ method, target }` for each forwarded request and each tunnel. `login` is "user:password". */
export async function startHttpProxy({ login = '' } = {}) {
  const passed = []
  const admits = ({ headers }) => !login || headers['proxy-authorization'] === `Basic ${btoa(login)}`

  const server = createHttpServer((incoming, outgoing) => {
    if (!admits(incoming)) return outgoing.writeHead(407).end()
    const { method, headers } = incoming
    const { host, port, pathname, search } = new URL(incoming.url)
    passed.push({ method, target: host })
    const onward = request({ host: LOOPBACK, port, path: pathname + search, method, headers, agent: false }, (answer) =>
      pipeline(
        answer,
        outgoing.writeHead(answer.statusCode, { ...answer.headers, connection: 'keep-alive' }),
        () => {},
      ),
    )
    onward.on('error', () => outgoing.destroy())
    outgoing.on('close', () => onward.destroy())
    return incoming.pipe(onward)
  })
  server.on('connect', (incoming, socket) => {
    if (!admits(incoming)) return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    passed.push({ method: 'CONNECT', target: incoming.url })
    return tunnel(socket, Number(incoming.url.split(':').at(-1)), 'HTTP/1.1 200 Connection Established\r\n\r\n')
  })
  return { passed, ...(await listen(server, 'http', login)) }
}

/** SOCKS 5. `passed` gets `{ method: 'SOCKS', target }` for each connection. */
export async function startSocksProxy({ login = '' } = {}) {
  const passed = []

  async function serve(socket) {
    const next = async () => (await once(socket, 'data'))[0]
    await next()
    socket.write(Buffer.from([5, login ? 2 : 0]))
    if (login) {
      const packet = await next()
      const userEnd = 2 + packet[1]
      if (`${packet.subarray(2, userEnd)}:${packet.subarray(userEnd + 1)}` !== login) {
        socket.end(Buffer.from([1, 1]))
        return
      }
      socket.write(Buffer.from([1, 0]))
    }
    const wish = await next()
    const byName = wish[3] === 3
    const host = byName ? wish.subarray(5, -2).toString() : wish.subarray(4, -2).join('.')
    const port = wish.readUInt16BE(wish.length - 2)
    passed.push({ method: 'SOCKS', target: `${host}:${port}` })
    tunnel(socket, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
  }

  const server = createServer((socket) => serve(socket).catch(() => socket.destroy()))
  return { passed, ...(await listen(server, 'socks5', login)) }
}

function tunnel(socket, port, greeting) {
  const onward = connect(port, LOOPBACK, () => {
    socket.write(greeting)
    pipeline(socket, onward, socket, () => {})
  })
  onward.on('error', () => socket.destroy())
  socket.on('close', () => onward.destroy())
}

async function listen(server, scheme, login) {
  server.on('connection', (socket) => socket.on('error', () => {}))
  const { host, close } = await listenOnLoopback(server)
  const credentials = login && `${login.split(':').map(encodeURIComponent).join(':')}@`
  return { url: `${scheme}://${credentials}${host}`, close }
}
