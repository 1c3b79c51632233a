import type { WebSocket } from '@fastify/websocket'

const ABNORMAL_CLOSURE = 1006

/**
 * Tells when a client has read a frame. That the system took it proves nothing, as the connection may be dead. But
 * every client answers a ping by itself, and only after it has read all that came before.
 */
export class Receipts {
  readonly #webSocket: WebSocket
  readonly #awaited = new Map<number, () => void>()
  #pings = 0

  constructor(webSocket: WebSocket) {
    this.#webSocket = webSocket
    webSocket.on('pong', (data) => this.#confirmUpTo(Number(String(data))))
    // A client that says goodbye as soon as it has its answer no longer answers the ping behind it.
    webSocket.on('close', (code) => code === ABNORMAL_CLOSURE || this.#confirmUpTo(this.#pings))
  }

  /** For the frame that has just been sent. */
  request(onRead: () => void): void {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return
    this.#awaited.set(++this.#pings, onRead)
    this.#webSocket.ping(String(this.#pings))
  }

  #confirmUpTo(last: number): void {
    for (const [ping, onRead] of this.#awaited) {
      if (!(ping <= last)) return
      this.#awaited.delete(ping)
      onRead()
    }
  }
}
