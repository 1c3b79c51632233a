// The chats that the bot can see, and the Bot API methods that change them.
import { fileContent } from '../files.js'
import { badRequest, invalid, Refusal } from './refusals.js'
import { readText } from './text.js'

export const BOT = { id: 7_000_000_001, is_bot: true, first_name: 'Tia', username: 'Tia_Test_Bot' }

const MAX_UPLOAD = { image: 10 * 1024 * 1024, file: 50 * 1024 * 1024 }
const DRAFT_LIFE_MS = 30_000
const TYPING_LIFE_MS = 5000

export function createChats(now, events) {
  /** By the connector's chat id, so each topic has an entry of its own. */
  const places = new Map()
  /** The bot's messages by id: `{ place, shown }`. */
  const sent = new Map()
  let lastMessageId = 0

  function open(chat, topic = undefined) {
    const key = topic ? `${chat.id}:${topic}` : String(chat.id)
    if (!places.has(key)) places.set(key, { key, chat, topic, typingUntil: 0 })
    return places.get(key)
  }

  /** The fields that every message in `place` has. */
  const envelope = ({ chat, topic }, id = ++lastMessageId) => ({
    message_id: id,
    date: Math.floor(now() / 1000),
    chat,
    ...(topic && { message_thread_id: topic, is_topic_message: true }),
  })

  const asMessage = (place, shown) => ({ ...envelope(place, Number(shown.id)), from: BOT, text: shown.text })

  function find({ chat_id, message_thread_id }) {
    const whole = places.get(String(chat_id))
    if (!whole) throw badRequest('chat not found')
    if (whole.blocked) throw new Refusal(403, 'Forbidden: bot was blocked by the user')
    if (whole.movedTo) {
      throw badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: whole.movedTo })
    }
    const place = message_thread_id ? places.get(`${chat_id}:${message_thread_id}`) : whole
    if (!place) throw badRequest('message thread not found')
    return place
  }

  function show(place, shown) {
    sent.set(shown.id, { place, shown })
    events.emit('shown', shown, place.key)
    return asMessage(place, shown)
  }

  function send(payload, content) {
    const place = find(payload)
    Object.assign(place, { draft: undefined, typingUntil: 0 })
    return show(place, { id: String(++lastMessageId), ...content })
  }

  function sendFile(payload, kind, { name, bytes }) {
    if (bytes.length > MAX_UPLOAD[kind]) throw new Refusal(413, 'Request Entity Too Large')
    if (bytes.length === 0) throw badRequest('file must be non-empty')
    return send(payload, fileContent({ name, bytes, kind }))
  }

  const methods = {
    sendMessage: (payload) => send(payload, readContent(payload)),
    sendPhoto: (payload) => sendFile(payload, 'image', payload.photo),
    sendDocument: (payload) => sendFile(payload, 'file', payload.document),
    editMessageText(payload) {
      const { chat } = find(payload)
      const old = sent.get(String(payload.message_id))
      if (old?.place.chat.id !== chat.id) throw badRequest('message to edit not found')
      const shown = { id: old.shown.id, ...readContent(payload) }
      if (JSON.stringify(shown) === JSON.stringify(old.shown)) {
        throw badRequest('message is not modified: specified new message content and reply markup are exactly the same')
      }
      return show(old.place, shown)
    },
    sendMessageDraft(payload) {
      const place = find(payload)
      if (place.chat.type !== 'private') throw invalid('TEXTDRAFT_PEER_INVALID')
      if (!Number.isInteger(payload.draft_id) || payload.draft_id === 0) throw invalid('RANDOM_ID_INVALID')
      place.draft = { text: readText(payload, { mayBeEmpty: true }).text, until: now() + DRAFT_LIFE_MS }
      return true
    },
    sendChatAction(payload) {
      if (payload.action !== 'typing') throw invalid('wrong parameter action in request')
      find(payload).typingUntil = now() + TYPING_LIFE_MS
      return true
    },
  }

  return {
    methods,
    places,
    sent,
    open,
    envelope,
    asMessage,
    shown: (key) => [...sent.values()].filter(({ place }) => place.key === key).map(({ shown }) => shown),
    preview(key) {
      const draft = places.get(key)?.draft
      return draft?.until > now() ? draft.text : undefined
    },
    typing: (key) => places.get(key)?.typingUntil > now(),
  }
}

function readContent(payload) {
  const buttons = (payload.reply_markup?.inline_keyboard ?? []).flat().map(({ text, callback_data }) => {
    if (!text) throw invalid('text buttons are unallowed in the inline keyboard')
    if (!callback_data || Buffer.byteLength(callback_data) > 64) throw invalid('BUTTON_DATA_INVALID')
    return { label: text, value: callback_data }
  })
  return { ...readText(payload), buttons }
}
