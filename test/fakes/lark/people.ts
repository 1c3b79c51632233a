// What people do in their Lark apps. Each act gives a handle for `confirmed` and `redeliver`.
import { chatOf } from './chats.js'
import { readCard } from './display.js'

export const BOT = { open_id: 'ou_bot0000000000001', username: 'Tia' }

const MESSAGE_TYPES = { image: 'image', file: 'file', voice: 'audio', video: 'media' }

const idsOf = (user) => ({ open_id: user, union_id: user.replace('ou_', 'on_') })

export function createPeople(now, { chats, messages, add, replaceCard }, deliveries, uploads) {
  let presses = 0
  /** What each button that was ever shown sends, for phones that have not yet seen it go. */
  const callbacks = new Map()

  function open(chatId, type) {
    if (!chats.has(chatId)) chats.set(chatId, { type })
    return chatId
  }

  /** Sends any kind of message. `chat` is from `group` or `topic`; `opensTopic` is for a group made of topics. */
  function post(user, message_type, content, { chat, quote, mentions, opensTopic, senderType = 'user' } = {}) {
    const [chat_id, root] = (chat ?? open(chatOf(user), 'p2p')).split(':')
    const stored = add({ chat: chat ?? chat_id })
    const parent = root ?? quote?.id
    const thread = opensTopic ? stored.id : root
    if (opensTopic) stored.chat = `${chat_id}:${stored.id}`
    const message = {
      message_id: stored.id,
      chat_id,
      chat_type: chats.get(chat_id).type,
      message_type,
      content: typeof content === 'string' ? content : JSON.stringify(content),
      create_time: String(now()),
      mentions,
      root_id: parent,
      parent_id: parent,
      thread_id: thread?.replace('om_', 'omt_'),
    }
    const sender = { sender_id: idsOf(user), sender_type: senderType }
    return { id: stored.id, entry: deliveries.push('im.message.receive_v1', { sender, message }) }
  }

  /**
   * "@Tia", "@all" and "@" with a user become mentions. `quote` is an entry of `shown`, or a handle.
   * Pictures make one post with the words, or with each other. Any other file follows alone. Gives the last handle.
   */
  function write(user, typed, { files = [], ...options } = {}) {
    const mentions = []
    const text = typed.replace(/@(Tia|all|ou_\w+)\b/g, (_, name) => {
      if (name === 'all') return '@_all'
      const key = `@_user_${mentions.length + 1}`
      mentions.push({ key, name, id: idsOf(name === BOT.username ? BOT.open_id : name) })
      return key
    })
    const withWords = { mentions: mentions.length > 0 ? mentions : undefined, ...options }
    const pictures = files.filter(({ kind }) => kind === 'image')
    const inPost = text || pictures.length > 1 ? pictures : []
    const handles = []
    if (inPost.length > 0) {
      const content = [[{ tag: 'text', text }], ...inPost.map((file) => [{ tag: 'img', ...uploads.keep(file) }])]
      handles.push(uploads.tieTo(post(user, 'post', { title: '', content }, withWords)))
    } else if (text || files.length === 0) handles.push(post(user, 'text', { text }, withWords))
    for (const file of files.filter((file) => !inPost.includes(file))) {
      handles.push(uploads.tieTo(post(user, MESSAGE_TYPES[file.kind], uploads.keep(file), options)))
    }
    return handles.at(-1)
  }

  return {
    noteButtons({ id, buttons }) {
      if (buttons.length > 0) callbacks.set(id, readCard(messages.get(id).card.look).callbacks)
    },
    acts: {
      post,
      write,
      user(n) {
        const user = `ou_${(0x7d8a6e6d00 + n).toString(16)}`
        open(chatOf(user), 'p2p')
        return user
      },
      group: () => open(`oc_group${chats.size}`, 'group'),
      /** A thread under `root`, which is an entry of `shown` or a handle, or else some message from before. */
      topic: (group, root = add({ chat: group })) => `${group}:${root.id}`,
      /** `shown` may be an old entry. With `forwardedTo`, the press is on a copy of the card in that chat. */
      press(user, shown, label, { forwardedTo } = {}) {
        const value = callbacks.get(shown.id)?.[shown.buttons.findIndex((button) => button.label === label)]
        if (!value) throw new Error(`The message has no button "${label}"`)
        const message = messages.get(shown.id)
        const event = {
          token: `c-${++presses}`,
          operator: idsOf(user),
          action: { tag: 'button', value },
          context: { open_message_id: shown.id, open_chat_id: forwardedTo ?? message.chat.split(':')[0] },
        }
        message.lastPress = deliveries.push('card.action.trigger', event, (answer) => {
          if (answer?.card?.type === 'raw') replaceCard(message, answer.card.data)
        })
        return { entry: message.lastPress }
      },
      /** Under a new event id. */
      redeliver(handle) {
        const { type, event, onConfirmed } = handle.entry
        handle.entry = deliveries.push(type, event, onConfirmed)
        return handle
      },
      deleteMessage({ id }) {
        messages.get(id).recalled = true
      },
      removeBot(group) {
        chats.get(group).botRemoved = true
      },
    },
  }
}
