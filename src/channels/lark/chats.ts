// A chat is Lark's chat id, and for a thread a colon and the id of its first message: "oc_5a", "oc_5a:om_9f".
// That and not the thread's own id, because the way to write into a thread is to reply to a message in it.
import type { RawMessageEvent } from '@larksuiteoapi/node-sdk'
import { PlatformError } from '../messaging/connector.js'

export interface Destination {
  chatId: string
  threadRoot?: string
}

export function chatOf({ chat_id, thread_id, root_id, message_id }: RawMessageEvent['message']): string {
  // A chain of quoted replies has a root too, but no thread id.
  return thread_id ? `${chat_id}:${root_id || message_id}` : chat_id
}

export function destinationOf(chat: string): Destination {
  const [, chatId, threadRoot] = /^(oc_[\w-]+)(?::(om_[\w-]+))?$/.exec(chat) ?? []
  if (!chatId) throw new PlatformError({ type: 'refused' }, `"${chat}" is no Lark chat, such as oc_5a or oc_5a:om_9f.`)
  return { chatId, threadRoot }
}
