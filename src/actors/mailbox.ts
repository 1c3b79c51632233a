// An actor is a message type and a function that handles one message at a time:
//
//   type CounterMessage = { type: 'add' } | { type: 'read'; reply: Reply<number> }
//   const counter = new Mailbox<CounterMessage>((m) => (m.type === 'add' ? void count++ : m.reply(count)), onCrash)
//   counter.tell({ type: 'add' })
//   await counter.ask<number>((reply) => ({ type: 'read', reply }), 1000)
import { PendingCalls } from './pending-calls.js'

/** The address of an actor. Telling never waits and never fails. */
export interface ActorRef<Message> {
  tell(message: Message): void
}

/** The address of an answer. */
export type Reply<Answer> = (answer: Answer | Promise<Answer>) => void

export class Mailbox<Message> implements ActorRef<Message> {
  readonly #handle: (message: Message) => void | Promise<void>
  readonly #onCrash: (error: unknown) => void
  readonly #asks = new PendingCalls()
  #queue: Message[] = []
  #next = 0
  #draining = false
  #closed = false

  /** A handler that throws closes the mailbox, as its state can no longer be trusted. */
  constructor(handle: (message: Message) => void | Promise<void>, onCrash: (error: unknown) => void) {
    this.#handle = handle
    this.#onCrash = onCrash
  }

  get depth(): number {
    return this.#queue.length - this.#next
  }

  tell(message: Message): void {
    if (this.#closed) return
    this.#queue.push(message)
    if (this.#draining) return
    this.#draining = true
    // Never on the sender's stack, where the handler could find the sender half-way through a change.
    queueMicrotask(() => void this.#drain())
  }

  /** Ends in the answer, the deadline or the actor's end. */
  ask<Answer>(message: (reply: Reply<Answer>) => Message, deadlineMs: number): Promise<Answer> {
    return this.#asks.watch('an actor', deadlineMs, () => new Promise((reply) => this.tell(message(reply))))
  }

  close(): void {
    this.#closed = true
    this.#queue = []
    this.#next = 0
    this.#asks.close()
  }

  async #drain(): Promise<void> {
    try {
      while (this.depth > 0) await this.#handle(this.#take())
    } catch (error) {
      this.close()
      this.#onCrash(error)
    }
    this.#draining = false
  }

  #take(): Message {
    const message = this.#queue[this.#next++] as Message
    if (this.#next * 2 >= this.#queue.length) {
      this.#queue = this.#queue.slice(this.#next)
      this.#next = 0
    }
    return message
  }
}
