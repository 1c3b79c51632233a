import type { RateLimit } from '../chat/messages.js'
import type { RateVerdict } from '../sessions/contract.js'

interface Recent {
  starts: number[]
  /** Until then, the sender knows of the limit, and this is worth keeping. */
  toldUntil: number
  expiresAt: number
}

/** The turns that each sender has started lately, over all their chats. */
export class TurnRates {
  readonly #senders = new Map<string, Recent>()

  take(senderId: string, { max, windowMs }: RateLimit, now = Date.now()): RateVerdict {
    const recent = this.#senders.get(senderId) ?? { starts: [], toldUntil: 0, expiresAt: 0 }
    this.#senders.delete(senderId)
    this.#forgetExpired(now)
    this.#senders.set(senderId, recent)
    recent.expiresAt = now + 2 * windowMs
    recent.starts = recent.starts.filter((at) => at > now - windowMs)
    if (recent.starts.length < max) {
      recent.starts.push(now)
      return { waitMs: 0, news: false }
    }
    const news = now >= recent.toldUntil
    recent.toldUntil = recent.expiresAt
    return { waitMs: (recent.starts[0] as number) + windowMs - now, news }
  }

  /** The map is in order of use. */
  #forgetExpired(now: number): void {
    for (const [senderId, { expiresAt }] of this.#senders) {
      if (expiresAt > now) return
      this.#senders.delete(senderId)
    }
  }
}
