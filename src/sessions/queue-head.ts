import { MINUTE } from '../base/time.js'
import type { StoredMessage } from '../chat/messages.js'
import { burstAtHeadOf } from './merging.js'
import type { Surroundings } from './surroundings.js'
import type { Voice } from './voice.js'

/** Enough for the longest burst, with the pieces of a paste in it. */
const MAX_BURST = 200
const FETCH_PATIENCE_MS = 30 * MINUTE
const LATE_MS = 2 * MINUTE

/** How long an outage kept a message from us, or in the store; 0 if that is not worth a line. */
export function lateness({ sentAt, scheduledAt, receivedAt }: StoredMessage, gatewayStartedAt: number): number {
  const lateMs = Math.max(gatewayStartedAt, receivedAt) - (sentAt ?? scheduledAt ?? receivedAt)
  return lateMs > LATE_MS ? lateMs : 0
}

/** Decides what a conversation takes from its queue next, and when. */
export class QueueHead {
  /** What would be next, but must wait. */
  held: StoredMessage[] = []
  readonly #around: Surroundings
  readonly #voice: Voice
  readonly #wake: () => void
  readonly #since = Date.now()
  #timer: NodeJS.Timeout | undefined

  constructor(around: Surroundings, voice: Voice, wake: () => void) {
    this.#around = around
    this.#voice = voice
    this.#wake = wake
  }

  /** Empty if there is nothing, or nothing yet; in that case `wake` is called when it is time. */
  async next(takeAlone: (message: StoredMessage) => boolean, knownHead?: StoredMessage[]): Promise<StoredMessage[]> {
    const { store, conversation } = this.#around
    this.release()
    const [first] = knownHead ?? (await store.inbox.queue(conversation, 1))
    if (!first?.pacing || first.command) return first ? [first] : []

    const alone = takeAlone(first)
    const { messages, openUntil } = burstAtHeadOf(
      alone || !first.pacing.merge ? [first] : await store.inbox.queue(conversation, MAX_BURST),
    )
    // The channel wakes us as soon as it has the files.
    const fetchedBy = messages.map(({ unfetched, receivedAt }) =>
      unfetched ? Math.max(receivedAt, this.#since) + FETCH_PATIENCE_MS : 0,
    )
    const waitMs =
      Math.max(0, Math.max(alone ? 0 : openUntil, ...fetchedBy) - Date.now()) ||
      (alone ? 0 : await this.#waitForRateLimit(first))
    if (waitMs === 0) return messages
    this.held = messages
    this.#timer = setTimeout(this.#wake, waitMs)
    return []
  }

  release(): void {
    clearTimeout(this.#timer)
    this.held = []
  }

  async #waitForRateLimit(message: StoredMessage): Promise<number> {
    const limit = message.pacing?.rateLimit
    if (!limit) return 0
    const { waitMs, news } = await this.#around.takeTurn(message.sender.id, limit)
    if (news) this.#voice.notice(message, (say) => say.waiting.rateLimit(waitMs))
    return waitMs
  }
}
