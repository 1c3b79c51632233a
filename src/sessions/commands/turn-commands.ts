// Commands about the running turn and the queue behind it.
import { excerpt } from '../../base/text.js'
import type { StoredMessage } from '../../chat/messages.js'
import { isQuestionId } from '../../chat/turn-events.js'
import { abridged } from './abridged.js'
import type { CommandContext, CommandResult, Refused } from './context.js'

const MAX_LISTED = 20

export const OPTION_ID = /^(once|always|deny|\d+)$/

export async function cancel({ conversation, message, say }: CommandContext): Promise<string> {
  const { work } = conversation
  const meant = ({ seq, chat }: StoredMessage): boolean => seq < message.seq && chat === message.chat
  // While a command such as `/new` runs, it is the prompt behind it that the user wants stopped.
  const behindCommand =
    work && !conversation.turn ? (await conversation.waiting()).filter((next) => meant(next) && !next.command) : []
  const held = [...conversation.held.filter(meant), ...behindCommand.slice(0, 1)]
  if (held.length > 0) {
    await conversation.drop(held, say.turn.cancelled)
    return say.commands.cleared(held.length)
  }
  if (!work || work.messages.some(({ seq }) => seq > message.seq)) return say.commands.nothingRunning
  work.cancel()
  return say.commands.stopping
}

export async function showQueue({ conversation, say }: CommandContext): Promise<string> {
  const waiting = await conversation.waiting()
  if (waiting.length === 0) return say.commands.nothingWaiting
  const lines = waiting
    .slice(0, MAX_LISTED)
    .map(({ text, files }, index) => `${index + 1}. ${excerpt(text || (files?.[0]?.name ?? ''))}`)
  return [say.commands.waiting(waiting.length), ...abridged(lines, waiting.length, say)].join('\n')
}

export async function clear({ conversation, message, say }: CommandContext): Promise<string> {
  const own = (await conversation.waiting()).filter(({ chat, seq }) => chat === message.chat && seq < message.seq)
  if (own.length === 0) return say.commands.nothingWaiting
  await conversation.drop(own, say.commands.dropped)
  return say.commands.cleared(own.length)
}

/** `/approve [QUESTION] [OPTION]`, which is also what a button sends. */
export function approve(context: CommandContext): string | Refused {
  const { conversation, message, say } = context
  if (message.answers) {
    const questions = conversation.turn?.questions
    const note = questions?.open?.id === message.answers.questionId ? say.approval.notOffered : say.approval.nothingOpen
    return questions?.takeNamed(message) ?? { outcome: 'refused', note }
  }
  const words = context.argument.toLowerCase().split(/\s+/).filter(Boolean)
  const [optionId = 'once', ...others] = words.filter((word) => !isQuestionId(word))
  const known = OPTION_ID.test(optionId) && others.length === 0
  return known ? answer(context, optionId, words.find(isQuestionId)) : say.commands.usage('/approve [always]')
}

/** `/deny [QUESTION]`. Other words after it, such as a reason, do not keep it from denying. */
export const deny = (context: CommandContext): string =>
  answer(context, 'deny', isQuestionId(context.argument) ? context.argument : undefined)

const answer = ({ conversation, message, say }: CommandContext, optionId: string, questionId?: string): string =>
  conversation.turn?.questions.answer(message, optionId, questionId) ?? say.approval.nothingOpen

export async function retry({ conversation: { around }, say }: CommandContext): Promise<CommandResult> {
  const rerun = await around.store.history.promptToRetry(around.conversation)
  return rerun.length > 0 ? { rerun } : say.commands.nothingToRetry
}

/** Every agent that can compact knows the command by this name. */
export const compact = ({ message }: CommandContext): CommandResult => ({
  rerun: [{ ...message, text: `/compact ${message.command?.argument}`.trim(), quote: undefined }],
})
