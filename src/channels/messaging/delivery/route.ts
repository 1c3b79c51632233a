import type { Chat } from '../../../chat/messages.js'
import type { Phrases } from '../../../chat/phrases/index.js'
import type { Format } from '../../../markup/types.js'
import type { ChannelContext } from '../../contract.js'
import type { Connector } from '../connector.js'
import type { MessagingSettings } from '../settings.js'
import type { PaceClock } from './pace-clock.js'

/** What delivery to all chats of a channel shares. */
export interface Line {
  readonly context: ChannelContext<MessagingSettings>
  readonly connector: Connector
  readonly format: Format
  readonly online: boolean
  /** Ends the channel, over a failure of the store or one that needs a person. */
  fail(error: unknown): void
}

/** The way to one chat. */
export interface Route {
  readonly line: Line
  readonly chat: Chat
  /** As the connector knows it. */
  readonly localId: string
  inGroup: boolean
  say: Phrases
  readonly clock: PaceClock
}
