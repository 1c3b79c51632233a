import type { MessagePort, Transferable, Worker } from 'node:worker_threads'
import type { ActorRef } from './mailbox.js'

export type Port = MessagePort | Worker

/** Lets a message that has not left yet take in the next one with the same key. */
export interface Coalescing<Message> {
  keyOf(message: Message): unknown
  /** Adds `next` to `waiting` and returns true, or returns false if the two must stay apart. */
  absorb(waiting: Message, next: Message): boolean
}

export const MAX_BATCHES_IN_FLIGHT = 128
const BATCHES_PER_RECEIPT = 32

/**
 * An ordered two-way connection between threads. All that is told in one tick crosses as one batch. A receiver that
 * falls behind gets no more until it catches up; meanwhile messages wait here, where they can be coalesced.
 */
export class Link<Out, In> implements ActorRef<Out> {
  readonly #port: Port
  readonly #receive: (message: In) => void
  readonly #coalescing: Coalescing<Out> | undefined
  #lastByKey = new Map<unknown, Out>()
  #batch: Out[] = []
  #transfer: Transferable[] = []
  #inFlight = 0
  #received = 0
  #closed = false

  constructor(port: Port, receive: (message: In) => void, coalescing?: Coalescing<Out>) {
    this.#port = port
    this.#receive = receive
    this.#coalescing = coalescing
    port.on('message', (frame: In[] | number) => (Array.isArray(frame) ? this.#onBatch(frame) : this.#onReceipt(frame)))
  }

  /** How many messages have not left yet. */
  get backlog(): number {
    return this.#batch.length
  }

  tell(message: Out, transfer?: readonly Transferable[]): void {
    if (this.#closed || this.#absorbed(message)) return
    if (this.#batch.push(message) === 1) process.nextTick(this.flush)
    if (transfer) this.#transfer.push(...transfer)
  }

  readonly flush = (): void => {
    if (this.#batch.length === 0 || this.#inFlight >= MAX_BATCHES_IN_FLIGHT) return
    const [batch, transfer] = [this.#batch, this.#transfer]
    this.#forgetBatch()
    this.#inFlight++
    this.#port.postMessage(batch, transfer)
  }

  /** Nothing more is sent or received. */
  close(): void {
    this.#closed = true
    this.#forgetBatch()
  }

  #forgetBatch(): void {
    this.#batch = []
    this.#transfer = []
    // Not `clear`, whose garbage only a full collection frees.
    if (this.#lastByKey.size > 0) this.#lastByKey = new Map()
  }

  #absorbed(message: Out): boolean {
    if (!this.#coalescing) return false
    const key = this.#coalescing.keyOf(message)
    const waiting = this.#lastByKey.get(key)
    if (waiting && this.#coalescing.absorb(waiting, message)) return true
    this.#lastByKey.set(key, message)
    return false
  }

  #onBatch(batch: In[]): void {
    for (const message of batch) if (!this.#closed) this.#receive(message)
    if (++this.#received % BATCHES_PER_RECEIPT === 0) this.#port.postMessage(BATCHES_PER_RECEIPT)
  }

  #onReceipt(batches: number): void {
    this.#inFlight -= batches
    this.flush()
  }
}
