import type { Chat, ChatOutput } from '../chat/messages.js'

const REMEMBERED_REPLIES = 10_000

type Held = ChatOutput | { type: 'call'; settled: boolean }

/**
 * A channel hears from the supervisor and from session threads on different ports, in no certain order, and after a
 * crash it may be passed a reply again. The gate hides both.
 */
export class OutputGate {
  readonly #show: (output: ChatOutput) => void
  readonly #held = new Map<Chat, Held[]>()
  readonly #shown = new Set<number>()
  /** Replies up to this one are no longer expected. */
  #horizon: number

  constructor(horizon: number, show: (output: ChatOutput) => void) {
    this.#horizon = horizon
    this.#show = show
  }

  get depth(): number {
    return [...this.#held.values()].reduce((sum, held) => sum + held.length, 0)
  }

  hasPassed(replySeq: number): boolean {
    return replySeq <= this.#horizon || this.#shown.has(replySeq)
  }

  readonly pass = (output: ChatOutput): void => {
    const held = this.#held.get(output.chat)
    if (held) held.push(output)
    else this.#release(output)
  }

  /** Holds back what comes for a chat from now on, until `call` has settled and the code that awaits it has run. */
  async during<Result>(chat: Chat, call: Promise<Result>): Promise<Result> {
    const entry: Held = { type: 'call', settled: false }
    const held = this.#held.get(chat) ?? []
    this.#held.set(chat, held)
    held.push(entry)
    try {
      return await call
    } finally {
      // From a promise callback, the next tick comes after all other promise callbacks.
      process.nextTick(() => {
        entry.settled = true
        this.#drain(chat, held)
      })
    }
  }

  #drain(chat: Chat, held: Held[]): void {
    for (let [head] = held; head && (head.type !== 'call' || head.settled); [head] = held) {
      held.shift()
      if (head.type !== 'call') this.#release(head)
    }
    if (held.length === 0 && this.#held.get(chat) === held) this.#held.delete(chat)
  }

  #release(output: ChatOutput): void {
    if (output.type === 'reply') {
      if (this.hasPassed(output.reply.seq)) return
      this.#remember(output.reply.seq)
    }
    this.#show(output)
  }

  #remember(replySeq: number): void {
    if (this.#shown.add(replySeq).size < 2 * REMEMBERED_REPLIES) return
    for (const seq of [...this.#shown].slice(0, REMEMBERED_REPLIES)) {
      this.#shown.delete(seq)
      this.#horizon = Math.max(this.#horizon, seq)
    }
  }
}
