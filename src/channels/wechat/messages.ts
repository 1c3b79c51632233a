import { createHash } from 'node:crypto'
import type { ConnectorContext, IncomingAttachment, IncomingMessage } from '../messaging/connector.js'
import { attachmentOf, wordsOf } from './items.js'
import { readQuote } from './quotes.js'
import { BOT_MESSAGE, ITEM, type Item, idOf, type WireMessage } from './wire.js'

export type UserMessage = WireMessage & { from_user_id: string; item_list: Item[] }

const KNOWN_ITEMS: unknown[] = Object.values(ITEM)
const UNKNOWN_CONTENT = '[a kind of WeChat message that the gateway cannot read]'

/** Our own messages can come back in a poll. */
export const isFromUser = (message: WireMessage): message is UserMessage =>
  Boolean(message.from_user_id && message.item_list?.length) && message.message_type !== BOT_MESSAGE

export async function readMessages(
  batch: UserMessage[],
  recall: ConnectorContext<unknown>['recall'],
): Promise<IncomingMessage[]> {
  const read: IncomingMessage[] = []
  for (const message of batch) {
    const chat = message.from_user_id
    const reference = message.item_list.find((item) => item.ref_msg)?.ref_msg
    // A message quoted from this same batch has not been stored yet.
    const recallInChat = async (id: string): Promise<string | undefined> =>
      read.find((earlier) => earlier.chat === chat && earlier.id === id)?.text ?? recall(chat, id)
    read.push({ ...readMessage(message), quote: reference && (await readQuote(reference, recallInChat)) })
  }
  return read
}

function readMessage(message: UserMessage): IncomingMessage {
  const { from_user_id: user, item_list: items } = message
  const fingerprint = fingerprintOf(message)
  const words = items.flatMap((item) => wordsOf(item) ?? (KNOWN_ITEMS.includes(item.type) ? [] : UNKNOWN_CONTENT))
  return {
    id: idOf(message.message_id) ?? idOf(items[0]?.msg_id) ?? fingerprint,
    fingerprint,
    chat: user,
    sender: { id: user },
    text: words.join('\n'),
    sentAt: message.create_time_ms || Date.now(),
    attachments: [...items.flatMap((item) => attachmentOf(item) ?? []), ...items.flatMap(quotedMedia)],
  }
}

/** Older apps send a quoted file along. The quote names it even when it cannot be fetched. */
function quotedMedia({ ref_msg }: Item): IncomingAttachment[] {
  const attachment = attachmentOf(ref_msg?.message_item ?? {})
  return attachment?.ref ? [attachment] : []
}

/**
 * A copy can differ in its id, context token and quote, so those are left out. The time tells it from the same words
 * sent again; without one, anything that differs makes a new message, as a repeat is better than a loss.
 */
function fingerprintOf(message: UserMessage): string {
  const moment = message.create_time_ms || [message.message_id, message.seq, message.context_token]
  const content = message.item_list.map(
    (item) => wordsOf(item) ?? item.image_item ?? item.voice_item ?? item.file_item ?? item.video_item ?? item.type,
  )
  return createHash('sha256')
    .update(JSON.stringify([message.from_user_id, moment, content]))
    .digest('base64url')
}
