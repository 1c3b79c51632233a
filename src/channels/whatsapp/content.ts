import {
  getContentType,
  normalizeMessageContent,
  type proto,
  toNumber,
  type WAMessageKey,
} from '@whiskeysockets/baileys'
import { declaredType } from '../../media/declared-type.js'
import type { IncomingAttachment } from '../messaging/connector.js'

export interface Content {
  text: string
  attachments: IncomingAttachment[]
  /** Holds mentions and the quote. */
  contextInfo?: proto.IContextInfo | null
}

export interface MediaRef {
  /** The keys are derived from it. */
  type: 'image' | 'video' | 'audio' | 'document'
  /** In base64. */
  mediaKey: string
  url?: string
  directPath?: string
  size: number
  /** Of the plain bytes, in hex. */
  sha256?: string
  /** The message, for asking its sender's phone for a file that has expired. */
  key: WAMessageKey
}

type Kind = keyof proto.IMessage

/** What the members of a message have in common, as far as we read it. */
type Body = proto.Message.IDocumentMessage & { text?: string | null }

/** Nobody expects an answer to these. Edits and deletions are protocol messages; an album's pictures follow it. */
const NOT_SAID =
  /^(protocol|reaction|enc|secretEncrypted|pollUpdate|keepInChat|pinInChat|album|placeholder|stickerSync|fastRatchet)/

const MEDIA_TYPES: Partial<Record<Kind, MediaRef['type']>> = {
  imageMessage: 'image',
  stickerMessage: 'image',
  videoMessage: 'video',
  ptvMessage: 'video',
  audioMessage: 'audio',
  documentMessage: 'document',
}

export const VIEW_ONCE: Content = { text: '[a view-once message, which only the phone can open]', attachments: [] }
const UNKNOWN_CONTENT = '[a kind of WhatsApp message that the gateway cannot read]'

/** What a person said, if the message is of that sort. */
export function readContent(wrapped: proto.IMessage | null | undefined, key: WAMessageKey = {}): Content | undefined {
  const message = normalizeMessageContent(wrapped)
  const kind = getContentType(message)
  if (!message || !kind || NOT_SAID.test(kind)) return undefined
  if (kind === 'conversation') return { text: message.conversation ?? '', attachments: [] }

  const body = message[kind] as Body
  const { text, caption, fileName, mimetype, contextInfo } = body
  const type = MEDIA_TYPES[kind]
  if (!type) return { text: text ?? describe(message), attachments: [], contextInfo }
  const otherKind = message.audioMessage?.ptt ? 'voice' : 'file'
  const attached = type === 'image' || type === 'video' ? type : otherKind
  const attachment: IncomingAttachment = {
    kind: attached,
    ...(fileName && { name: fileName }),
    mediaType: declaredType(attached, mimetype),
    ref: refOf(body, type, key),
  }
  return { text: caption ?? '', attachments: [attachment], contextInfo }
}

function refOf(
  body: Body,
  type: MediaRef['type'],
  { remoteJid, id, fromMe, participant }: WAMessageKey,
): MediaRef | undefined {
  const { mediaKey, url, directPath, fileLength, fileSha256 } = body
  if (!mediaKey?.length || !(url || directPath)) return undefined
  return {
    type,
    mediaKey: Buffer.from(mediaKey).toString('base64'),
    url: url || undefined,
    directPath: directPath || undefined,
    size: toNumber(fileLength),
    sha256: Buffer.from(fileSha256 ?? []).toString('hex'),
    key: { remoteJid, id, fromMe, participant },
  }
}

function describe(message: proto.IMessage): string {
  const place = message.locationMessage ?? message.liveLocationMessage
  if (place) {
    const { name, address } = message.locationMessage ?? {}
    const coordinates = `${place.degreesLatitude}, ${place.degreesLongitude}`
    return `[location: ${[name, address, coordinates].filter(Boolean).join('; ')}]`
  }
  const cards = message.contactMessage ? [message.contactMessage] : message.contactsArrayMessage?.contacts
  if (cards) return cards.map(({ displayName, vcard }) => `[contact: ${displayName}]\n${vcard ?? ''}`.trim()).join('\n')
  const poll = message.pollCreationMessage ?? message.pollCreationMessageV2 ?? message.pollCreationMessageV3
  if (poll)
    return [`[poll: ${poll.name}]`, ...(poll.options ?? []).map(({ optionName }) => `- ${optionName}`)].join('\n')
  return UNKNOWN_CONTENT
}
