// Turns Telegram's messages and presses into ours.
import type { CallbackQuery, Message, MessageEntity, User } from 'telegraf/types'
import type { ButtonPress, IncomingMessage, Sender } from '../messaging/connector.js'
import { chatOf } from './chats.js'
import { attachmentOf, describe, fullName, isNotice, wordsOf } from './content.js'
import { menuName } from './menu.js'

export interface Bot {
  id: number
  username: string
  /** The names in its command menu. */
  commands: readonly string[]
}

const COMMAND = /^\/(?<name>[\w-]+)(?:@(?<addressee>\w+))?(?=\s|$)/

/** Gives nothing for Telegram's own notices, our own messages and commands to other bots. */
export function readMessage(message: Message, bot: Bot): IncomingMessage | undefined {
  if (isNotice(message) || message.from?.id === bot.id) return undefined
  const inGroup = message.chat.type !== 'private'
  const { text, mentionsUs } = readWords(message, bot)

  const { name, addressee } = COMMAND.exec(text)?.groups ?? {}
  const namesUs = isUs(addressee, bot)
  // Bots' names end in "bot", so "/home@nas is full" in a private chat is still for us.
  if (addressee && !namesUs && (inGroup || /bot$/i.test(addressee))) return undefined
  const isOurCommand = namesUs || (name !== undefined && bot.commands.includes(menuName(name)))
  const words = namesUs ? text.replace(`@${addressee}`, '') : text

  const attachment = attachmentOf(message)
  const original = repliedTo(message)
  return {
    // Each bot counts its private chats from 1, so a channel that gets a new bot would see old numbers again.
    id: `${bot.id}-${message.message_id}`,
    chat: chatOf(message),
    sender: senderOf(message),
    text: 'text' in message || attachment ? startAsHelp(words) : `${describe(message)} ${words}`.trimEnd(),
    sentLength: wordsOf(message).text.length,
    sentAt: message.date * 1000,
    group: inGroup ? { addressed: mentionsUs || isOurCommand || original?.from?.id === bot.id } : undefined,
    quote: selectedQuote(message) ?? (original && (wordsOf(original).text || describe(original))),
    attachments: attachment && [attachment],
  }
}

export function readPress(query: CallbackQuery): ButtonPress | undefined {
  if (!query.message || !('data' in query)) return undefined
  return { id: query.id, chat: chatOf(query.message), sender: personOf(query.from), value: query.data }
}

/** The words without our mention, and with the address of each link that its label hides. */
function readWords(message: Message, bot: Bot): { text: string; mentionsUs: boolean } {
  let { text, entities } = wordsOf(message)
  let mentionsUs = false
  // From the end, so that the offsets still to come stay true.
  for (const entity of entities.toSorted((a, b) => b.offset - a.offset)) {
    const end = entity.offset + entity.length
    if (entity.type === 'text_link') text = `${text.slice(0, end)} (${entity.url})${text.slice(end)}`
    if (isMentionOf(bot, entity, text.slice(entity.offset, end))) {
      text = text.slice(0, entity.offset) + text.slice(end).replace(/^ /, '')
      mentionsUs = true
    }
  }
  return { text: mentionsUs ? text.trim() : text, mentionsUs }
}

const isUs = (username: string | undefined, bot: Bot): boolean => username?.toLowerCase() === bot.username.toLowerCase()

const isMentionOf = (bot: Bot, entity: MessageEntity, written: string): boolean =>
  entity.type === 'text_mention' ? entity.user.id === bot.id : entity.type === 'mention' && isUs(written.slice(1), bot)

/** The Start button of a new chat sends /start, and whoever taps it wants to know what to do next. */
const startAsHelp = (text: string): string => (text === '/start' ? '/help' : text)

function repliedTo(message: Message): Message | undefined {
  const original = 'reply_to_message' in message ? message.reply_to_message : undefined
  // In a topic, a message that replies to nothing is marked as a reply to the notice that opened the topic.
  return original && !isNotice(original) ? original : undefined
}

const selectedQuote = (message: Message): string | undefined => ('quote' in message ? message.quote?.text : undefined)

function senderOf({ from, sender_chat, chat }: Message): Sender {
  if (from && !sender_chat) return personOf(from)
  // All anonymous admins and channels share a stand-in `from`. Admitting that id would admit every one of them.
  const speaker = sender_chat ?? chat
  return { id: String(speaker.id), name: 'title' in speaker ? speaker.title : undefined }
}

const personOf = (user: User): Sender => ({ id: String(user.id), name: fullName(user) })
