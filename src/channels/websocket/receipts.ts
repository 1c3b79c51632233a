import type { WebSocket } from '@fastify/websocket'

/** Normal, going away, and no code given. Any other tells of a failure, such as a frame too large for the client. */
const GOODBYES = [1000, 1001, 1005]

/**
 * Tells when a client has read a frame. That the system took it proves nothing, as the connection may be dead. But
 * every client answers a ping by itself, and only after it has read all that came before.
 */
export class Receipts {
  readonly #webSocket: WebSocket
  readonly #awaited = new Map<number, () => void>()
  #requests = 0
  /** One at a time: the `ws` client hangs up when it reads more than 60 at once. */
  #openPing: number | undefined

  constructor(webSocket: WebSocket) {
    this.#webSocket = webSocket
    webSocket.on('pong', (data) => this.#onPong(Number(String(data))))
    // A client that says goodbye as soon as it has its answer no longer answers the ping behind it.
    webSocket.on('close', (code) => GOODBYES.includes(code) && this.#confirmUpTo(this.#requests))
  }

  /** For the frame that has just been sent. */
  request(onRead: () => void): void {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return
    this.#awaited.set(++this.#requests, onRead)
    if (!this.#openPing) this.#ping()
  }

  #ping(): void {
    this.#openPing = this.#requests
    this.#webSocket.ping(String(this.#requests))
  }

  #onPong(ping: number): void {
    if (ping !== this.#openPing) return
    this.#openPing = undefined
    this.#confirmUpTo(ping)
    if (this.#awaited.size > 0) this.#ping()
  }

  #confirmUpTo(last: number): void {
    for (const [request, onRead] of this.#awaited) {
      if (request > last) return
      this.#awaited.delete(request)
      onRead()
    }
  }
}
