// What people do in their Telegram apps. Each act gives a handle for `confirmed` and `redeliver`.
import { entitiesOf } from './text.js'

const STAND_IN = { id: 1_087_968_824, is_bot: true, first_name: 'Group', username: 'GroupAnonymousBot' }
const PASTE_CUT = 4096

const account = (user) => ({ id: Number(user), is_bot: false, first_name: 'User', last_name: String(user) })

export function createPeople(chats, updates, uploads) {
  let lastId = 1

  const deliver = (kind, content) => ({ kind, content, entry: updates.push(kind, content) })
  const privateChat = (user) => chats.open({ id: Number(user), type: 'private', first_name: 'User' })

  /** Sends any kind of message, given by its Bot API fields. `chat` is from `group` or `topic`. */
  function post(user, fields, { chat, quote, anonymous } = {}) {
    const place = chat ? chats.places.get(chat) : privateChat(user)
    const opening = place.topic && { ...chats.envelope(place, place.topic), ...place.opening }
    place.blocked = false
    return deliver('message', {
      ...chats.envelope(place),
      ...(anonymous ? { from: STAND_IN, sender_chat: place.chat } : { from: account(user) }),
      reply_to_message: quote ? (quote.content ?? chats.asMessage(place, quote)) : opening,
      ...(fields.text && { entities: entitiesOf(fields.text) }),
      ...(fields.caption && { caption_entities: entitiesOf(fields.caption) }),
      ...fields,
    })
  }

  /** `quote` is an entry of `shown`, or the handle of a user's message. Several files are an album: gives its last. */
  function write(user, text, { files = [], ...options } = {}) {
    if (files.length === 0) return post(user, { text }, options)
    const album = files.length > 1 && { media_group_id: String(++lastId) }
    const fieldsOf = (file, n) => ({ ...album, ...uploads.fieldsOf(file), ...(n === 0 && text && { caption: text }) })
    return files.map((file, n) => post(user, fieldsOf(file, n), options)).at(-1)
  }

  return {
    post,
    write,
    user: (n) => privateChat(5_000_000_000 + n).key,
    group: () => chats.open({ id: -1_001_000_000_000 - ++lastId, type: 'supergroup', title: 'Team' }).key,
    topic(group, openedBy = undefined) {
      const place = chats.open(chats.places.get(group).chat, ++lastId)
      place.opening = { from: openedBy, forum_topic_created: { name: 'Topic', icon_color: 0 } }
      return place.key
    },
    /** `message` may be an old entry of `shown`, as on a phone that has not yet seen the buttons go. */
    press(user, message, label) {
      const button = message.buttons.find((candidate) => candidate.label === label)
      if (!button) throw new Error(`The message has no button "${label}"`)
      const { place } = chats.sent.get(message.id)
      return deliver('callback_query', {
        id: `43820000000000${++lastId}`,
        from: account(user),
        message: chats.asMessage(place, message),
        chat_instance: String(place.chat.id),
        data: button.value,
      })
    },
    edit: ({ content }, text) => deliver('edited_message', { ...content, text, edit_date: content.date }),
    album(user, size, caption) {
      const shared = { media_group_id: String(++lastId), photo: [{ file_id: 'small' }, { file_id: 'large' }] }
      return Array.from({ length: size }, (_, n) => post(user, { ...shared, ...(n === 0 && { caption }) }))
    },
    /** Each step of the iterator sends one part, so that a test can put polls in between. */
    *paste(user, text) {
      for (let start = 0; start < text.length; start += PASTE_CUT)
        yield write(user, text.slice(start, start + PASTE_CUT))
    },
    /** Under a new update id, without which a client that is still running would never see it. */
    redeliver(handle) {
      handle.entry = updates.push(handle.kind, handle.content)
      return handle
    },
    /** Until the user writes again. */
    block(user) {
      privateChat(user).blocked = true
    },
    deleteMessage: ({ id }) => chats.sent.delete(id),
    upgrade(group, supergroup) {
      chats.places.get(group).movedTo = Number(supergroup)
    },
  }
}
