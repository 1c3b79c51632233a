import type { StoredMessage } from '../chat/messages.js'
import type { Prompt } from '../protocols/agent.js'

/** What the agent is given for one or more messages. */
export function promptOf(messages: readonly StoredMessage[], freshSession: boolean): Prompt {
  const words = messages.map(({ text }) => text.replace(/^\/(?=\/[\w:.-]+(\s|$))/, ''))
  const preamble = freshSession ? messages[0]?.preamble : undefined
  return {
    text: [preamble, ...words].filter(Boolean).join('\n'),
    files: messages.flatMap(({ files }) => files ?? []),
  }
}
