// The long connections: their addresses, pings and acknowledgements.
import { WebSocketServer } from 'ws'
import { TICKET_START } from './auth.js'
import { CONTROL, decode, encode, SERVICE } from './frames.js'
import { Refusal } from './refusals.js'

export function createLinks({ auth, events, violations, pingSeconds }) {
  const config = { PingInterval: pingSeconds, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 }
  const tickets = new Set()
  /** Those that have pinged: the SDK loses a frame that comes with the upgrade. */
  const ready = new Set()
  const silent = new WeakSet()
  const sockets = new WebSocketServer({ noServer: true })
  const handshakeFaults = []
  let issued = 0

  function take(socket, bytes) {
    if (silent.has(socket)) return
    const { method, service, headers, payload } = decode(bytes)
    if (service !== SERVICE) violations.push(`A frame names the service ${service}`)
    if (method !== CONTROL) events.emit('acknowledged', headers.message_id, JSON.parse(payload))
    else {
      socket.send(encode(CONTROL, { type: 'pong' }, Buffer.from(JSON.stringify(config))))
      ready.add(socket)
      events.emit('pinged')
    }
    events.emit('change')
  }

  const drop = () => {
    for (const socket of sockets.clients) socket.terminate()
    ready.clear()
  }

  return {
    drop,
    count: () => ready.size,
    /** Lark gives an event to any one of an app's connections. */
    pick: () => [...ready][Math.floor(Math.random() * ready.size)],
    send: (socket, frame) => silent.has(socket) || socket.send(frame),
    silence() {
      for (const socket of ready) silent.add(socket)
    },
    failHandshake: (kind) => handshakeFaults.push(kind),
    endpoint({ body: { AppID, AppSecret } }, url) {
      if (!auth.accepts(AppID, AppSecret)) {
        throw new Refusal(1000040345, 'app_id or app_secret is invalid', { status: 200, data: { URL: '' } })
      }
      const ticket = `${TICKET_START}${++issued}`
      tickets.add(ticket)
      const address = `${url.replace('http', 'ws')}/ws/v2?fpid=1&device_id=7&service_id=${SERVICE}&ticket=${ticket}`
      return { data: { URL: address, ClientConfig: config } }
    },
    upgrade(request, raw, head) {
      const isValid = tickets.delete(new URL(request.url, 'ws://lark').searchParams.get('ticket'))
      if (!isValid) violations.push('A socket was opened without a fresh ticket')
      const fault = handshakeFaults.shift()
      raw.on('error', () => {})
      if (fault === 'silence') return undefined
      if (fault || !isValid) return raw.end('HTTP/1.1 403 Forbidden\r\n\r\n')
      return sockets.handleUpgrade(request, raw, head, (socket) => {
        socket.on('message', (bytes) => take(socket, bytes))
        socket.on('error', () => {})
        socket.on('close', () => {
          ready.delete(socket)
          events.emit('change')
        })
      })
    },
  }
}
