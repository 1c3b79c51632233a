import type { Capabilities } from '../connector.js'

/** Sends that progress must leave for the answer and for questions. */
const RESERVE = 5

/** How many sends a chat can still take before its user has to write again. */
export class Allowance {
  readonly #budget: Capabilities['sendBudget']
  #heardAt: number
  #used: number
  #held = false

  constructor(budget: Capabilities['sendBudget'], heardAt: number, used: number) {
    this.#budget = budget
    this.#heardAt = heardAt
    this.#used = used
  }

  get left(): number {
    if (this.#held) return 0
    if (!this.#budget) return Number.POSITIVE_INFINITY
    return Date.now() - this.#heardAt < this.#budget.windowMs ? this.#budget.sends - this.#used : 0
  }

  get isBegun(): boolean {
    return this.#used > 0
  }

  /** `queued` sends will have used their share by then. */
  hasSpare(queued: number): boolean {
    return this.left - queued > Math.min(RESERVE, (this.#budget?.sends ?? 0) / 2)
  }

  use(): void {
    this.#used++
  }

  /** The platform has said that it takes no more. */
  hold(): void {
    this.#held = true
  }

  renew(heardAt: number): void {
    this.#heardAt = Math.max(this.#heardAt, heardAt)
    this.#used = 0
    this.#held = false
  }
}
