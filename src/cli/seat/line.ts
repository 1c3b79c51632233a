import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket } from 'ws'
import type { TerminalFrame } from '../../channels/websocket/terminal-frames.js'

const RETRY_MS = 250

export interface LineEnds {
  /** The socket to connect to anew. It rejects while the gateway is away. */
  redial(): Promise<string>
  onFrame(frame: TerminalFrame): void
  onLost(): void
}

/** A connection to the terminal channel that is made again whenever it breaks. */
export class Line {
  readonly #localId: string
  readonly #ends: LineEnds
  #webSocket: WebSocket | undefined
  #closed = false

  constructor(localId: string, ends: LineEnds) {
    this.#localId = localId
    this.#ends = ends
  }

  async run(first: string): Promise<void> {
    for (let socket: string | undefined = first; !this.#closed; ) {
      if (socket) await this.#listen(socket)
      if (!this.#closed) this.#ends.onLost()
      await sleep(RETRY_MS)
      socket = this.#closed ? undefined : await this.#ends.redial().catch(() => undefined)
    }
  }

  send(frame: object): void {
    this.#webSocket?.send(JSON.stringify(frame))
  }

  close(): void {
    this.#closed = true
    this.#webSocket?.terminate()
  }

  #listen(socket: string): Promise<unknown> {
    const webSocket = new WebSocket(`ws://localhost/${this.#localId}`, {
      createConnection: () => connect(socket),
      maxPayload: 0,
    })
    this.#webSocket = webSocket
    webSocket.on('error', () => {}).on('message', (data) => this.#ends.onFrame(JSON.parse(String(data))))
    return new Promise((closed) => webSocket.on('close', closed))
  }
}
