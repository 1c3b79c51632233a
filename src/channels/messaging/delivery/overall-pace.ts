import { SECOND } from '../../../base/time.js'

/** A platform's limit on calls a second, over all chats. Bursts below it are not slowed. */
export class OverallPace {
  readonly #perSecond: number
  /** The times of the last calls, some of which may lie ahead. */
  readonly #slots: number[] = []

  constructor(perSecond = Number.POSITIVE_INFINITY) {
    this.#perSecond = perSecond
  }

  /** Books a call, and returns how long it has to wait. */
  book(now = Date.now()): number {
    this.#forget(now)
    const slot = this.#slots.length < this.#perSecond ? now : (this.#slots.at(-this.#perSecond) as number) + SECOND
    this.#slots.push(slot)
    return slot - now
  }

  /** Books a call that can be left out, unless that would crowd those that cannot. */
  bookSpare(now = Date.now()): boolean {
    this.#forget(now)
    return this.#slots.length < this.#perSecond / 2 && this.book(now) === 0
  }

  #forget(now: number): void {
    while ((this.#slots[0] ?? now) <= now - SECOND) this.#slots.shift()
  }
}
