import type { StoredMessage } from '../chat/messages.js'
import type { Outcome, TurnEvent } from '../chat/turn-events.js'
import type { Finish } from '../store/inbox.js'

/** What a conversation does one of at a time: a turn, or a command that waits for its place in the queue. */
export interface Work {
  /** What it answers. */
  readonly messages: StoredMessage[]
  /** For `/cancel`. */
  cancel(): void
  /** Ends it now, as the conversation is stopping. */
  interrupt(): void
}

/** Work reports exactly one of these, by message. */
export type WorkResult =
  | ({ type: 'answered'; outcome: Outcome; events: TurnEvent[]; note?: string } & Pick<Finish, 'turn' | 'move'>)
  /** Nothing was done, so its messages go on waiting. */
  | { type: 'abandoned' }
  /** Its messages are answered by a turn with this prompt. */
  | { type: 'rerun'; prompt: StoredMessage[] }
