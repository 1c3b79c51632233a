import { MINUTE } from '../base/time.js'

export const SILENCE_NOTICE_MS = 5 * MINUTE

export interface SilenceListener {
  /** While this is true, it is a person who is silent and not the agent. */
  excused(): boolean
  /** Called once for each stretch of silence. */
  onLong(): void
  onTimeout(): void
}

/** Times an agent's silence. Signs of life come by the thousand, so they only note the time. */
export class SilenceWatch {
  readonly #timeoutMs: number
  readonly #listener: SilenceListener
  #lastSignAt = Date.now()
  #noticedFor: number | undefined
  #timer: NodeJS.Timeout | undefined

  constructor(timeoutMs: number, listener: SilenceListener) {
    this.#timeoutMs = timeoutMs
    this.#listener = listener
    this.#check()
  }

  sign(): void {
    this.#lastSignAt = Date.now()
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  #check(): void {
    if (this.#listener.excused()) this.sign()
    const silence = Date.now() - this.#lastSignAt
    if (silence >= this.#timeoutMs) return this.#listener.onTimeout()
    if (silence >= SILENCE_NOTICE_MS && this.#noticedFor !== this.#lastSignAt) {
      this.#noticedFor = this.#lastSignAt
      this.#listener.onLong()
    }
    const untilNotice = SILENCE_NOTICE_MS - (silence % SILENCE_NOTICE_MS)
    this.#timer = setTimeout(() => this.#check(), Math.min(untilNotice, this.#timeoutMs - silence))
  }
}
