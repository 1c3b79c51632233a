import type { StoredMessage } from '../chat/messages.js'
import type { Prompt } from '../protocols/agent.js'

function wordsOf({ text, quote }: StoredMessage): string {
  const words = text.replace(/^\/(?=\/[\w:.-]+(\s|$))/, '')
  return quote ? `[Reply to: ${quote}]\n${words}` : words
}

/** What the agent is given for one or more messages. */
export function promptOf(messages: readonly StoredMessage[], freshSession: boolean): Prompt {
  const texts: string[] = []
  for (const [index, message] of messages.entries()) {
    const joint = messages[index - 1]?.pacing?.joint
    texts.push(joint === undefined ? wordsOf(message) : `${texts.pop()}${joint}${message.text}`)
  }
  const said = texts.filter(Boolean)
  const lines = said.length > 1 ? said.map((text, index) => `[${index + 1}] ${text}`) : said
  const preamble = freshSession ? messages[0]?.preamble : undefined
  return {
    text: [...(preamble ? [preamble] : []), ...lines].join('\n'),
    files: messages.flatMap(({ files }) => files ?? []),
  }
}
