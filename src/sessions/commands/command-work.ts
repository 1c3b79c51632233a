import { messageOf } from '../../base/errors.js'
import type { StoredMessage } from '../../chat/messages.js'
import { phrases } from '../../chat/phrases/index.js'
import type { Work, WorkResult } from '../work.js'
import { collect } from './collecting-commands.js'
import type { CommandResult, ConversationView } from './context.js'
import { COMMANDS, type CommandName } from './table.js'

/** Runs a message's command, or adds a message without one to its sender's collection. A failure is its answer. */
export async function runCommand(conversation: ConversationView, message: StoredMessage): Promise<WorkResult> {
  const say = phrases[message.language]
  const { name, argument = '' } = message.command ?? {}
  try {
    const run = name ? COMMANDS[name as CommandName].run : collect
    return resultOf(await run({ conversation, message, argument, say }))
  } catch (error) {
    const note = say.turn.failed(conversation.around.redactor.redact(messageOf(error)))
    return { type: 'answered', outcome: 'failed', events: [], note }
  }
}

export function resultOf(result: CommandResult): WorkResult {
  if (typeof result === 'string') return { type: 'answered', outcome: 'completed', events: [], note: result }
  if ('rerun' in result) return { type: 'rerun', prompt: result.rerun }
  return { type: 'answered', outcome: 'completed', events: [], ...result }
}

/** A command that has waited for its place in the queue. It may have to wait for the agent too, so it can be cancelled. */
export class CommandWork implements Work {
  readonly messages: [StoredMessage]
  #report: ((result: WorkResult) => void) | undefined

  constructor(conversation: ConversationView, message: StoredMessage, report: (result: WorkResult) => void) {
    this.messages = [message]
    this.#report = report
    void runCommand(conversation, message).then((result) => this.#end(result))
  }

  cancel(): void {
    this.#end({
      type: 'answered',
      outcome: 'cancelled',
      events: [],
      note: phrases[this.messages[0].language].turn.cancelled,
    })
  }

  interrupt(): void {
    this.#end({ type: 'abandoned' })
  }

  #end(result: WorkResult): void {
    this.#report?.(result)
    this.#report = undefined
  }
}
