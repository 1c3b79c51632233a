import { excerpt } from '../../base/text.js'
import type { Chat } from '../../chat/messages.js'
import type { CommandContext } from '../commands/context.js'
import { keep, planOf, requestIn, whenOf } from './plan.js'
import { isKind, type Kind } from './timing.js'
import { plain } from './typed-times.js'

export async function schedule(context: CommandContext): Promise<string> {
  const chat = await context.conversation.around.store.seats.lastingChatFor(context.message.chat)
  if (!chat) return context.say.schedules.noLastingChat
  const [, first = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(context.argument) ?? []
  const verb = plain(first)
  if (isKind(verb)) return add(context, chat, verb, rest)
  if (verb === 'list') return list(context, chat)
  return verb === 'remove' ? remove(context, chat, plain(rest)) : context.say.schedules.usage
}

function add(
  { conversation: { around }, message, say }: CommandContext,
  chat: Chat,
  kind: Kind,
  text: string,
): string | Promise<string> {
  // From when it was sent, so that it means the same after an outage, and when a crash has it handled again.
  const now = Math.min(message.sentAt ?? message.receivedAt, message.receivedAt)
  const clock = { now, timeZone: around.settings.timeZone }
  const plan = planOf(requestIn(kind, text, clock), clock, say)
  if (typeof plan === 'string') return plan
  return keep({ ...plan, key: String(message.seq), chat, creator: message.sender }, around, say)
}

async function list({ conversation: { around }, message, say }: CommandContext, chat: Chat): Promise<string> {
  const lines = (await around.store.schedules.of(chat)).map(({ id, creator, prompt, ...timing }) => {
    const by = creator.id === message.sender.id ? '' : ` (${excerpt(creator.label ?? creator.id)})`
    return `#${id} ${whenOf(timing, around, say)}${by}: ${excerpt(prompt, 80)}`
  })
  return lines.join('\n') || say.schedules.none
}

async function remove(
  { conversation: { around }, message, say }: CommandContext,
  chat: Chat,
  typed: string,
): Promise<string> {
  const { sender } = message
  const id = Number(/^#?(\d+)$/.exec(typed)?.[1])
  const found = (await around.store.schedules.of(chat)).find((schedule) => schedule.id === id)
  if (!found) return say.schedules.noSuch
  if (sender.role !== 'owner' && sender.id !== found.creator.id) return say.schedules.notYours
  await around.store.schedules.remove(id)
  return say.schedules.removed(id)
}
