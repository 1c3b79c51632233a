import type { SlotAnswer } from '../sessions/contract.js'

export interface SlotHolders {
  /** When a holder was last in use, or `undefined` while it is busy. */
  idleSince(conversation: number): number | undefined
  /** Has an idle holder close its session, after which it must `release`. */
  evict(conversation: number): void
  grant(conversation: number): void
}

/** The limit on open agent sessions. Past it the longest idle one is closed, or else the newcomer waits its turn. */
export class Slots {
  readonly #limit: () => number
  readonly #holders: SlotHolders
  readonly #held = new Set<number>()
  readonly #leaving = new Set<number>()
  readonly #waiting = new Set<number>()

  constructor(limit: () => number, holders: SlotHolders) {
    this.#limit = limit
    this.#holders = holders
  }

  holds(conversation: number): boolean {
    return this.#held.has(conversation)
  }

  request(conversation: number): SlotAnswer {
    if (this.#held.has(conversation) || this.#held.size < this.#limit()) {
      this.#held.add(conversation)
      return 'granted'
    }
    this.#waiting.add(conversation)
    this.makeRoom()
    return this.#leaving.size >= this.#waiting.size ? 'soon' : 'full'
  }

  /** A holder is on its way out, so no other need be evicted for its place. */
  expect(conversation: number): void {
    if (this.#held.has(conversation)) this.#leaving.add(conversation)
  }

  release(conversation: number): void {
    this.#waiting.delete(conversation)
    this.#leaving.delete(conversation)
    const [next] = this.#waiting
    if (!this.#held.delete(conversation) || next === undefined) return
    this.#waiting.delete(next)
    this.#held.add(next)
    this.#holders.grant(next)
    // It may have lost interest while it waited.
    this.makeRoom()
  }

  /** To be called whenever a holder may have become idle. */
  makeRoom(): void {
    const wanted = this.#waiting.size - this.#leaving.size
    if (wanted > 0) this.#evictLongestIdle([...this.#held], wanted)
  }

  /** For a narrower limit that these conversations share. One that is on its way out already will do. */
  evictOneOf(conversations: Iterable<number>): void {
    const holders = [...conversations].filter((conversation) => this.#held.has(conversation))
    if (!holders.some((conversation) => this.#leaving.has(conversation))) this.#evictLongestIdle(holders, 1)
  }

  #evictLongestIdle(holders: number[], wanted: number): void {
    const idle = holders
      .filter((conversation) => !this.#leaving.has(conversation))
      .map((conversation) => ({ conversation, since: this.#holders.idleSince(conversation) }))
      .filter(({ since }) => since !== undefined)
      .sort((a, b) => Number(a.since) - Number(b.since))
    for (const { conversation } of idle.slice(0, wanted)) {
      this.#leaving.add(conversation)
      this.#holders.evict(conversation)
    }
  }
}
