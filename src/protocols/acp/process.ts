import type { Log } from '../../base/log.js'
import { MINUTE } from '../../base/time.js'
import type { AgentPipe } from '../transport.js'
import { Connection } from './connection.js'

/** How long the other turns of a retired process get to finish while a stuck session waits for its end. */
const LAST_TURNS_MS = MINUTE

/** The life of one agent process, and the seats that it has for sessions. */
export class AgentProcess {
  /** Rejects with a `GatewayError` if the agent does not come up. */
  readonly ready: Promise<Connection>
  /** Resolves once the process, and all that it started, is gone. */
  readonly gone: Promise<void>
  readonly #pipe: Promise<AgentPipe>
  #freeSeats: number
  #occupants = 0
  #busy = 0
  #starting = true
  #retired = false
  #lastTurns: NodeJS.Timeout | undefined

  constructor(pipe: Promise<AgentPipe>, seats: number, log: Log) {
    this.#pipe = pipe
    this.#freeSeats = seats
    this.ready = this.#start(log)
    this.ready.catch(() => this.#end())
    this.gone = pipe
      .then(({ exited }) => exited)
      .catch(() => {})
      .then(() => {
        this.#retired = true
        clearTimeout(this.#lastTurns)
      })
  }

  /** A retired process takes no new sessions and no new turns. */
  get retired(): boolean {
    return this.#retired
  }

  get hasRoom(): boolean {
    return !this.#retired && this.#freeSeats > 0
  }

  get isEmpty(): boolean {
    return this.#occupants === 0 && this.#busy === 0
  }

  async isDownloading(): Promise<boolean> {
    return (await this.#pipe).downloading && this.#starting
  }

  takeSeat(): void {
    this.#freeSeats--
    this.#occupants++
  }

  /** The seat of a session that the agent could not close stays taken, so that such a process is replaced in time. */
  leaveSeat(freed: boolean): void {
    if (freed) this.#freeSeats++
    this.#occupants--
  }

  /** Keeps a retired process alive until the function returned is called. */
  beginWork(): () => void {
    let ended = false
    this.#busy++
    return () => {
      if (ended) return
      ended = true
      if (--this.#busy === 0 && this.#retired) this.#end()
    }
  }

  /** Ends the process once its work is done. */
  retire(): void {
    this.#retired = true
    if (this.#busy === 0) this.#end()
  }

  /** Like `retire`, but with a limit to the wait. */
  condemn(): Promise<void> {
    if (this.#busy > 0) this.#lastTurns ??= setTimeout(() => this.#end(), LAST_TURNS_MS)
    this.retire()
    return this.gone
  }

  async #start(log: Log): Promise<Connection> {
    const pipe = await this.#pipe
    const connection = new Connection(pipe, log)
    void pipe.host?.recalled.then(() => this.retire())
    void connection.closed.then(() => this.#end())
    try {
      await connection.initialize()
      return connection
    } catch (error) {
      throw await connection.explain(error)
    } finally {
      this.#starting = false
    }
  }

  #end(): void {
    this.#retired = true
    this.#pipe.then((pipe) => pipe.end()).catch(() => {})
  }
}
