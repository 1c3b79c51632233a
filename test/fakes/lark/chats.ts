// The chats that the bot can see, and the calls that change their messages.
import { fileContent } from '../files.js'
import { CARD_BYTES, checkUnlocked } from './cards.js'
import { readCard, readText } from './display.js'
import { badCard, invalid, parseField, Refusal, Violation } from './refusals.js'

const TEXT_BYTES = 150_000
const UUID_LIFE_MS = 3600_000
const MOST_EDITS = 20

/** A person's private chat with the bot. Any other chat is given back as it is. */
export const chatOf = (user) => user.replace(/^ou_/, 'oc_with_')

export function createChats({ now, events, cards, rates, files }) {
  /** By chat id: `{ type, botRemoved }`. */
  const chats = new Map()
  /** By id. `chat` is the connector's name for where it stands. The bot's own have a `text` or a `card`. */
  const messages = new Map()
  const byUuid = new Map()

  function add(fields) {
    const message = { id: `om_${(0xdc13264520 + messages.size).toString(16)}`, reactions: [], edits: 0, ...fields }
    messages.set(message.id, message)
    return message
  }

  function find(id) {
    const message = messages.get(id)
    if (!message) throw invalid('message_id')
    if (message.recalled) throw new Refusal(230011, 'The message was withdrawn')
    return message
  }

  const isStreaming = ({ card }) => card !== undefined && cards.isStreaming(card)

  function view({ id, text, card, file }) {
    if (file) return { id, ...fileContent(file) }
    if (!card) return { id, ...readText(text) }
    const { progress: _, callbacks: __, ...shown } = readCard(card.look)
    return { id, ...shown }
  }

  function announce(message) {
    if (!isStreaming(message) && !message.recalled) events.emit('shown', view(message), message.chat)
  }
  events.on('card-changed', announce)

  function readBody({ msg_type, content }, bytes) {
    if (bytes > (msg_type === 'text' ? TEXT_BYTES : CARD_BYTES)) throw new Violation(230025, 'The content is too long')
    const parsed = parseField('content', content)
    if (msg_type === 'image' || msg_type === 'file') return { file: files.uploaded(msg_type, parsed) }
    if (msg_type !== 'text' && msg_type !== 'interactive') throw invalid('msg_type')
    const held = msg_type === 'text' ? { text: parsed.text ?? '' } : { card: cardIn(parsed) }
    view(held)
    return held
  }

  function cardIn(content) {
    if (content.type !== 'card') return { look: content }
    const card = cards.find(content.data.card_id)
    if (card.message) throw badCard('ErrCode: 200780; card binding biz count over limit')
    return card
  }

  function put(chat, { body, bytes }) {
    const [chatId] = chat.split(':')
    if (!chats.has(chatId)) throw new Refusal(230001, 'invalid receive_id')
    if (chats.get(chatId).botRemoved) throw new Refusal(230002, 'The bot is not in the chat')
    if (body.uuid?.length > 50) throw invalid('uuid')
    const earlier = byUuid.get(body.uuid)
    if (earlier?.sentAt + UUID_LIFE_MS > now()) return { data: { message_id: earlier.id } }

    rates.admitSend(chatId)
    const message = add({ chat, sentAt: now(), ours: true, ...readBody(body, bytes) })
    if (body.uuid) byUuid.set(body.uuid, message)
    if (message.card) message.card.message = message
    announce(message)
    return { data: { message_id: message.id } }
  }

  function replaceCard(message, look) {
    readCard(look)
    message.card.look = look
    announce(message)
  }

  const oursIn = (chat) =>
    [...messages.values()].filter((message) => message.ours && !message.recalled && message.chat === chatOf(chat))
  const live = (chat) => {
    const message = oursIn(chat).findLast(isStreaming)
    return message && { id: message.id, ...readCard(message.card.look) }
  }

  return {
    chats,
    messages,
    add,
    replaceCard,
    live,
    shown: (chat) => oursIn(chat).flatMap((message) => (isStreaming(message) ? [] : [view(message)])),
    preview(chat) {
      const card = live(chat)
      return card && [card.text, card.progress].filter(Boolean).join('\n\n')
    },
    methods: {
      send(call) {
        if (call.query.get('receive_id_type') !== 'chat_id') throw invalid('receive_id_type')
        return put(call.body.receive_id, call)
      },
      reply(call) {
        const { chat, id } = find(call.id)
        return put(call.body.reply_in_thread && !chat.includes(':') ? `${chat}:${id}` : chat, call)
      },
      edit({ id, body, bytes }) {
        const message = find(id)
        if (message.card || body.msg_type !== 'text') throw invalid('only a text can be edited')
        if (++message.edits > MOST_EDITS) throw new Violation(230072, 'The message was edited too often')
        announce(Object.assign(message, readBody(body, bytes)))
      },
      replace({ id, body, bytes }) {
        const message = find(id)
        if (!message.card?.look.config?.update_multi) throw invalid('only a card with update_multi can be replaced')
        checkUnlocked(message)
        replaceCard(message, readBody({ ...body, msg_type: 'interactive' }, bytes).card.look)
      },
      get: ({ id }) => ({ data: { items: [{ message_id: id, deleted: Boolean(messages.get(id).recalled) }] } }),
      react({ id, body }) {
        if (!/^[A-Z]\w+$/.test(body.reaction_type?.emoji_type)) throw new Violation(231001, 'reaction type is invalid')
        find(id).reactions.push(body.reaction_type.emoji_type)
      },
    },
  }
}
