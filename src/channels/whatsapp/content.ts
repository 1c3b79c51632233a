import { getContentType, normalizeMessageContent, type proto } from '@whiskeysockets/baileys'
import type { IncomingAttachment } from '../messaging/connector.js'

export interface Content {
  text: string
  attachments: IncomingAttachment[]
  /** Holds mentions and the quote. */
  contextInfo?: proto.IContextInfo | null
}

type Kind = keyof proto.IMessage

/** What the members of a message have in common, as far as we read it. */
interface Body {
  text?: string | null
  caption?: string | null
  fileName?: string | null
  contextInfo?: proto.IContextInfo | null
}

/** Nobody expects an answer to these. Edits and deletions are protocol messages; an album's pictures follow it. */
const NOT_SAID =
  /^(protocol|reaction|enc|secretEncrypted|pollUpdate|keepInChat|pinInChat|album|placeholder|stickerSync|fastRatchet)/

const ATTACHMENTS: Partial<Record<Kind, IncomingAttachment['kind']>> = {
  imageMessage: 'image',
  stickerMessage: 'image',
  videoMessage: 'video',
  ptvMessage: 'video',
  audioMessage: 'voice',
  documentMessage: 'file',
}

export const VIEW_ONCE: Content = { text: '[a view-once message, which only the phone can open]', attachments: [] }
const UNKNOWN_CONTENT = '[a kind of WhatsApp message that the gateway cannot read]'

/** What a person said, if the message is of that sort. */
export function readContent(wrapped: proto.IMessage | null | undefined): Content | undefined {
  const message = normalizeMessageContent(wrapped)
  const kind = getContentType(message)
  if (!message || !kind || NOT_SAID.test(kind)) return undefined
  if (kind === 'conversation') return { text: message.conversation ?? '', attachments: [] }

  const { text, caption, fileName, contextInfo } = message[kind] as Body
  const attached = message.audioMessage && !message.audioMessage.ptt ? 'file' : ATTACHMENTS[kind]
  if (!attached) return { text: text ?? describe(message), attachments: [], contextInfo }
  return { text: caption ?? '', attachments: [{ kind: attached, ...(fileName && { name: fileName }) }], contextInfo }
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
