// What a Telegram message holds, as text and attachments.

import type { Document, Message, MessageEntity } from 'telegraf/types'
import { declaredType } from '../../media/declared-type.js'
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

export interface FileRef {
  fileId: string
}

export function attachmentOf(message: Message): IncomingAttachment | undefined {
  // A photo comes in several sizes, the largest last.
  if ('photo' in message) return attached('image', message.photo.at(-1))
  if ('voice' in message) return attached('voice', message.voice)
  if ('video_note' in message) return attached('video', message.video_note)
  if ('video' in message) return attached('video', message.video)
  if ('audio' in message) return attached('file', message.audio)
  // An animation comes with a `document` too.
  if ('animation' in message) return attached('video', message.animation)
  if (!('document' in message)) return undefined
  return attached(message.document.mime_type?.startsWith('image/') ? 'image' : 'file', message.document)
}

function attached(
  kind: IncomingAttachment['kind'],
  { file_id, file_name, mime_type }: Partial<Document> = {},
): IncomingAttachment {
  const ref: FileRef | undefined = file_id ? { fileId: file_id } : undefined
  return { kind, ...(file_name && { name: file_name }), mediaType: declaredType(kind, mime_type), ref }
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
