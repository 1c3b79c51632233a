import { shorten } from '../base/text.js'
import type { Origin, StoredMessage } from '../chat/messages.js'
import type { Prompt } from '../protocols/agent.js'

const MAX_SHOWN_PROMPT = 2000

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
    language: messages[0]?.language,
  }
}

/** How other chats of the conversation are told what was asked. */
export function originOf(messages: readonly StoredMessage[]): Origin {
  const [{ chat, sender }] = messages as [StoredMessage]
  const { text, files } = promptOf(messages, false)
  const prompt = [shorten(text, MAX_SHOWN_PROMPT), ...files.map(({ name }) => `[${name}]`)].filter(Boolean).join(' ')
  return { chat, sender: sender.label, prompt }
}
