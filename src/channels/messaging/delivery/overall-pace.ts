import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../../../base/time.js'

/** Calls that may go at once after a quiet spell. */
const BURST = 3

/** A platform's limit on calls a second, over all chats. They are spaced evenly, so that no delay can bunch them up. */
export class OverallPace {
  readonly #gapMs: number
  /** When the calls made so far would be over, had each waited its gap. */
  #busyUntil = 0
  #line: Promise<void> = Promise.resolve()
  #spareLine: Promise<void> = Promise.resolve()
  #waiting = 0

  constructor(perSecond = Number.POSITIVE_INFINITY) {
    this.#gapMs = SECOND / perSecond
  }

  /** Resolves when a call may be made. */
  take(): Promise<void> {
    this.#waiting++
    this.#line = this.#line.then(async () => {
      while (!this.#book()) await sleep(this.#gapMs / 2)
      this.#waiting--
    })
    return this.#line
  }

  /** The same for a call that can be left out, and must not hold up those that cannot. */
  takeSpare(isWanted: () => boolean): Promise<void> {
    this.#spareLine = this.#spareLine.then(async () => {
      while (isWanted() && (this.#waiting > 0 || !this.#book())) await sleep(this.#gapMs / 2)
    })
    return this.#spareLine
  }

  #book(): boolean {
    const now = performance.now()
    if (this.#busyUntil - now > (BURST - 1) * this.#gapMs) return false
    this.#busyUntil = Math.max(this.#busyUntil, now) + this.#gapMs
    return true
  }
}
