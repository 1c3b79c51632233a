// What a Telegram message holds, as text and attachments.
import type { Message, MessageEntity } from 'telegraf/types'
import type { IncomingAttachment } from '../messaging/connector.js'

/** Parts of the names of the fields that mark what Telegram itself writes into a chat. */
const NOTICE_FIELDS = [
  'new_chat_',
  'left_chat_',
  'delete_chat_',
  '_chat_created',
  'chat_background_',
  'forum_topic_',
  'video_chat_',
  'migrate_',
  'pinned_message',
  'auto_delete_timer',
  'write_access_allowed',
  'connected_website',
  'proximity_alert',
  'boost_added',
  'giveaway_',
]

export const isNotice = (message: Message): boolean =>
  Object.keys(message).some((field) => NOTICE_FIELDS.some((part) => field.includes(part)))

export function wordsOf(message: Message): { text: string; entities: MessageEntity[] } {
  if ('text' in message) return { text: message.text, entities: message.entities ?? [] }
  if ('caption' in message) return { text: message.caption ?? '', entities: message.caption_entities ?? [] }
  return { text: '', entities: [] }
}

export function attachmentOf(message: Message): IncomingAttachment | undefined {
  if ('photo' in message) return { kind: 'image' }
  if ('voice' in message) return { kind: 'voice' }
  if ('video_note' in message) return { kind: 'video' }
  if ('video' in message) return { kind: 'video', name: message.video.file_name }
  if ('audio' in message) return { kind: 'file', name: message.audio.file_name }
  // An animation comes with a `document` too.
  if ('animation' in message) return { kind: 'video', name: message.animation.file_name }
  if (!('document' in message)) return undefined
  const { mime_type, file_name } = message.document
  return { kind: mime_type?.startsWith('image/') ? 'image' : 'file', name: file_name }
}

/** A short text in place of a message without words. */
export function describe(message: Message): string {
  const attachment = attachmentOf(message)
  if (attachment) return label(ATTACHMENT_LABELS[attachment.kind], attachment.name)
  if ('sticker' in message) return label('Sticker', message.sticker.emoji)
  if ('location' in message) {
    const place = 'venue' in message ? [message.venue.title, message.venue.address] : []
    return label('Location', ...place, `${message.location.latitude}, ${message.location.longitude}`)
  }
  if ('contact' in message) return label('Contact', fullName(message.contact), message.contact.phone_number)
  if ('poll' in message) return label('Poll', message.poll.question, ...message.poll.options.map(({ text }) => text))
  if ('dice' in message) return label('Dice', `${message.dice.emoji} ${message.dice.value}`)
  return label('A kind of message that cannot be read here')
}

const ATTACHMENT_LABELS = { image: 'Image', voice: 'Voice', video: 'Video', file: 'File' }

function label(kind: string, ...details: (string | undefined)[]): string {
  const known = details.filter(Boolean).join('; ')
  return known ? `[${kind}: ${known}]` : `[${kind}]`
}

export const fullName = ({ first_name, last_name }: { first_name: string; last_name?: string }): string =>
  last_name ? `${first_name} ${last_name}` : first_name
