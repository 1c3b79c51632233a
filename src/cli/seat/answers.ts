import type { NamedAnswer } from '../../chat/messages.js'
import { optionNumbered, type Question } from '../../chat/turn-events.js'
import { parseCommand } from '../../sessions/commands/table.js'
import { OPTION_ID } from '../../sessions/commands/turn-commands.js'

/** What a line answers to this question, unless it is a prompt or some other command. */
export function answerIn(line: string, question: Question | undefined): NamedAnswer | undefined {
  if (!question) return undefined
  const optionId = optionPicked(line, question)
  if (optionId) return { questionId: question.id, optionId }
  return question.tool || parseCommand(line) ? undefined : { questionId: question.id, text: line }
}

function optionPicked(line: string, question: Question): string | undefined {
  const command = parseCommand(line)
  if (command?.name === 'deny') return 'deny'
  // Also if this question does not offer it, as the next one may.
  if (command?.name === 'approve') return OPTION_ID.exec(command.argument.toLowerCase() || 'once')?.[0]
  return optionNumbered(question, line)
}
