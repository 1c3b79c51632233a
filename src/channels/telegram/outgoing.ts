// Sends and edits the messages that stay in a chat.
import type { Opts } from 'telegraf/types'
import type { OutgoingMessage } from '../messaging/connector.js'
import type { Call } from './api.js'
import type { Destination } from './chats.js'
import { obstacleOf } from './failures.js'

type Content = Pick<OutgoingMessage, 'text' | 'plain' | 'buttons'>
type Body = Pick<Opts<'editMessageText'>, 'text' | 'parse_mode' | 'link_preview_options' | 'reply_markup'>

/** Puts `content` in the message `replaces` if that is still there, else in a new one. Resolves with the id. */
export async function put(call: Call, to: Destination, content: Content, replaces?: string): Promise<string> {
  if (replaces && (await edit(call, to, content, replaces))) return replaces
  const sent = await followingMove(to, (place) => call('sendMessage', { ...place, ...bodyOf(content) }))
  return String(sent.message_id)
}

/** A group that becomes a supergroup gets a new id. */
export function followingMove<T>(to: Destination, send: (to: Destination) => Promise<T>): Promise<T> {
  return send(to).catch((error) => {
    const obstacle = obstacleOf(error)
    if (obstacle?.type !== 'chat-moved') throw error
    return send({ chat_id: obstacle.to })
  })
}

/** Resolves with whether the message was still there. Buttons that `content` lacks are removed. */
export async function edit(call: Call, { chat_id }: Destination, content: Content, id: string): Promise<boolean> {
  try {
    await call('editMessageText', { chat_id, message_id: Number(id), ...bodyOf(content) })
    return true
  } catch (error) {
    const obstacle = obstacleOf(error)
    if (!obstacle) throw error
    return obstacle.type === 'unchanged'
  }
}

function bodyOf({ text, plain, buttons }: Content): Body {
  // One button to a row, since a phone cuts off labels that share one.
  const rows = buttons?.map(({ label, value }) => [{ text: label, callback_data: value }])
  return {
    text,
    parse_mode: plain ? undefined : 'HTML',
    // For a preview, Telegram would fetch any address that an agent writes.
    link_preview_options: { is_disabled: true },
    reply_markup: rows?.length ? { inline_keyboard: rows } : undefined,
  }
}
