// A chat is Telegram's chat id in decimal, and for a topic a colon and the topic's id: "42", "-1001234:7".
import type { MaybeInaccessibleMessage } from 'telegraf/types'
import { PlatformError } from '../messaging/connector.js'

export interface Destination {
  chat_id: number
  message_thread_id?: number
}

export function chatOf(message: MaybeInaccessibleMessage): string {
  // A chain of replies has a thread id too, and Telegram refuses sends that name it.
  const inTopic = 'is_topic_message' in message && message.is_topic_message
  return inTopic ? `${message.chat.id}:${message.message_thread_id}` : String(message.chat.id)
}

export function destinationOf(chat: string): Destination {
  const [, id, topic] = /^(-?\d+)(?::(\d+))?$/.exec(chat) ?? []
  if (!id) throw new PlatformError({ type: 'refused' }, `"${chat}" is no Telegram chat, such as 42 or -1001234:7.`)
  return { chat_id: Number(id), message_thread_id: topic ? Number(topic) : undefined }
}

export const isPrivate = ({ chat_id }: Destination): boolean => chat_id > 0
