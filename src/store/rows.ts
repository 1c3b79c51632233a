import type { Reply, StoredMessage } from '../chat/messages.js'

export interface BodyRow {
  seq: number
  body: string
}

export const toMessage = ({ seq, body }: BodyRow): StoredMessage => ({ ...JSON.parse(body), seq })
export const toReply = ({ seq, body }: BodyRow): Reply => ({ ...JSON.parse(body), seq })

/** The bounds of all chats of a channel, for `chat > ? AND chat < ?`. `;` follows `:`. */
export const chatsOf = (channelId: string): [string, string] => [`${channelId}:`, `${channelId};`]
