// Puts new messages into a chat.
import type { Call } from './api.js'
import { type Content, finishedCard } from './cards.js'
import { destinationOf } from './chats.js'
import { around } from './failures.js'

export interface Body {
  msg_type: 'text' | 'interactive' | 'image' | 'file'
  content: string
}

export interface Poster {
  /** Resolves with the message's id. For an hour, Lark makes only one message of all that have the same `uuid`. */
  post(chat: string, body: Body, uuid: string): Promise<string>
  /** Whether we posted this lately. A reply does not say whose message it answers. */
  isOurs(messageId: string): boolean
}

const MOST_REMEMBERED = 2000

export function createPoster(call: Call): Poster {
  const ours = new Set<string>()

  async function create(path: string, body: object): Promise<string> {
    const { data } = await call<{ data: { message_id: string } }>('POST', path, body)
    ours.add(data.message_id)
    const [oldest = ''] = ours
    if (ours.size > MOST_REMEMBERED) ours.delete(oldest)
    return data.message_id
  }

  return {
    isOurs: (messageId) => ours.has(messageId),
    async post(chat, body, uuid) {
      const { chatId, threadRoot } = destinationOf(chat)
      const inChat = (): Promise<string> =>
        create('im/v1/messages?receive_id_type=chat_id', { ...body, uuid, receive_id: chatId })
      if (!threadRoot) return inChat()
      const inThread = create(`im/v1/messages/${threadRoot}/reply`, { ...body, uuid, reply_in_thread: true })
      return inThread.catch(around(['message-gone'], inChat))
    },
  }
}

export const interactive = (card: object): Body => ({ msg_type: 'interactive', content: JSON.stringify(card) })

/** Plain text is what goes out when a card was refused, so it is no card unless its buttons need one. */
export function bodyOf(chat: string, content: Content): Body {
  if (!content.plain || content.buttons?.length) return interactive(finishedCard(chat, content))
  return { msg_type: 'text', content: JSON.stringify({ text: content.text.replace(LIVE_IN_TEXT, '$&\u200b') }) }
}

/** A text message has mentions, styles and links but no escapes. A zero-width space after these disarms them. */
const LIVE_IN_TEXT = /<(?=at\b|\/?[bius]>)|\](?=\(https?:)/gi
