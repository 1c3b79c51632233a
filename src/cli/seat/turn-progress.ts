import type { TurnEvent } from '../../chat/turn-events.js'

const nothing = () => ({ text: 0, thought: 0, file: 0 })

/** How much of a turn has been shown. A turn is told again after a reconnect, and once more in its answer. */
export class TurnProgress {
  readonly turn: number
  readonly #shown = nothing()
  #told = nothing()
  /** The status of each tool call, and of the plan, as it was last shown. */
  readonly #states = new Map<string, string>()
  #retelling = false

  constructor(turn: number) {
    this.turn = turn
  }

  /** The next events are the turn so far, from its beginning. */
  rewind(): void {
    this.#told = nothing()
    this.#retelling = true
  }

  news(events: TurnEvent[]): TurnEvent[] {
    const unseen = events.flatMap((event) => this.#unseen(event) ?? [])
    this.#retelling = false
    return unseen
  }

  #unseen(event: TurnEvent): TurnEvent | undefined {
    switch (event.type) {
      case 'text':
      case 'thought': {
        const fresh = this.#advance(event.type, event.text.length)
        return fresh > 0 ? { type: event.type, text: event.text.slice(-fresh) } : undefined
      }
      case 'file':
        return this.#advance('file', 1) > 0 ? event : undefined
      case 'tool':
        return this.#changes(`tool ${event.call.id}`, event.call.status) ? event : undefined
      case 'plan':
        return this.#changes('plan', JSON.stringify(event.entries)) ? event : undefined
      default:
        return event
    }
  }

  /** Returns how much of `amount` has not been shown. */
  #advance(kind: 'text' | 'thought' | 'file', amount: number): number {
    this.#told[kind] += amount
    const fresh = Math.max(0, this.#told[kind] - this.#shown[kind])
    this.#shown[kind] += fresh
    return fresh
  }

  #changes(key: string, state: string | undefined): boolean {
    const before = this.#states.get(key)
    const after = state ?? before ?? ''
    const stale = this.#retelling && (before === after || before === 'completed' || before === 'failed')
    if (!stale) this.#states.set(key, after)
    return !stale
  }
}
