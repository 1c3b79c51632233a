import type { Socket } from 'node:net'
import { SECOND } from '../../base/time.js'

/** A reader is cut off when it has taken nothing for this long, or when this much text waits for it. */
const STALL_MS = 30 * SECOND
const MAX_BACKLOG_LENGTH = 160 * 2 ** 20
const STALL_CHECK_MS = 2 * SECOND
/** Deltas are joined up to this length, and about this much is written at once. */
const PIECE_LENGTH = 64 * 1024
/**
 * The rest of a crowd waits for the next turn of the event loop, and so is sent what has come in by then too. Node also
 * accepts only one connection in each turn.
 */
const WRITES_PER_TURN = 50

export interface Frame {
  type: string
  id?: unknown
  delta?: string
  text?: string
  /** Whose it is, where one socket carries several streams. */
  request?: object
  [field: string]: unknown
}

const weightOf = ({ delta, text }: Frame): number => (delta ?? text ?? '').length + 100

/** What the system has yet to take of the write under way. Nothing public shows that a long write advances. */
const untakenOf = (socket: Socket): unknown => Reflect.get(socket, '_handle')?.writeQueueSize

/**
 * What is on its way to one reader. The frames of one turn of the event loop leave in one write, so a thread that is
 * behind makes fewer. While the reader lags they wait here, unencoded and with neighbouring deltas joined, so that they
 * share their text with the turn that they came from.
 */
export class Outflow {
  /** Those with something to write at the end of this turn of the event loop. */
  static readonly #due: Outflow[] = []
  readonly #socket: Socket
  readonly #write: (frames: Frame[]) => void
  #backlog: Frame[] = []
  #weight = 0
  #congested = false

  constructor(socket: Socket, write: (frames: Frame[]) => void) {
    this.#socket = socket
    this.#write = write
  }

  push(frame: Frame): void {
    if (this.#socket.destroyed) return
    const last = this.#backlog.at(-1)
    if (
      frame.delta &&
      last?.delta &&
      last.type === frame.type &&
      last.id === frame.id &&
      last.request === frame.request &&
      last.delta.length < PIECE_LENGTH
    ) {
      this.#backlog[this.#backlog.length - 1] = { ...last, delta: last.delta + frame.delta }
      this.#weight += frame.delta.length
    } else {
      this.#weight += weightOf(frame)
      if (this.#backlog.push(frame) === 1 && Outflow.#due.push(this) === 1) setImmediate(Outflow.#flushDue)
    }
    if (this.#weight > MAX_BACKLOG_LENGTH) this.#socket.destroy()
  }

  static #flushDue(): void {
    for (const outflow of Outflow.#due.splice(0, WRITES_PER_TURN)) outflow.flush()
    if (Outflow.#due.length > 0) setImmediate(Outflow.#flushDue)
  }

  flush(): void {
    while (this.#backlog.length > 0 && !this.#congested && !this.#socket.destroyed) {
      this.#socket.cork()
      this.#write(this.#takePiece())
      this.#socket.uncork()
      if (this.#socket.writableLength > PIECE_LENGTH) this.#awaitDrain()
    }
  }

  #takePiece(): Frame[] {
    const before = this.#weight
    let count = 0
    for (const frame of this.#backlog) {
      if (before - this.#weight >= PIECE_LENGTH) break
      this.#weight -= weightOf(frame)
      count++
    }
    return this.#backlog.splice(0, count)
  }

  /** The socket's own timeout will not do: whatever the reader sends, such as a heartbeat, starts it anew. */
  #awaitDrain(): void {
    const socket = this.#socket
    let untaken = untakenOf(socket)
    let stalledMs = 0
    const watch = setInterval(() => {
      stalledMs = untakenOf(socket) === untaken ? stalledMs + STALL_CHECK_MS : 0
      untaken = untakenOf(socket)
      if (stalledMs >= STALL_MS) socket.destroy()
      if (socket.destroyed) clearInterval(watch)
    }, STALL_CHECK_MS)
    this.#congested = true
    socket.once('drain', () => {
      clearInterval(watch)
      this.#congested = false
      this.flush()
    })
  }
}
