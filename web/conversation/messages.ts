import { type FileUIPart, generateId, isToolUIPart, type UIMessage } from 'ai'
import type { Outcome, PlanEntry, Question } from '../../src/chat/turn-events.js'

export type Message = UIMessage<
  { outcome?: Outcome },
  { plan: { entries: PlanEntry[] }; question: Question; notice: { text: string } }
>

export type Choice = 'once' | 'always' | 'deny'

export const userMessage = (text: string, files: FileUIPart[]): Message => ({
  id: generateId(),
  role: 'user',
  parts: text ? [{ type: 'text', text }, ...files] : files,
})

export const textOf = ({ parts }: Message): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('')

export const hasEnded = (message: Message | undefined): boolean => message?.metadata?.outcome !== undefined

/** The question that the running turn has stopped at. */
export function openQuestionIn(messages: Message[]): Question | undefined {
  const parts = messages.at(-1)?.parts ?? []
  const asking = parts.filter(isToolUIPart).findLast(({ state }) => state === 'approval-requested')
  return parts
    .flatMap((part) => (part.type === 'data-question' ? part.data : []))
    .find(({ id }) => id === asking?.approval?.id)
}

/** The user's messages that have no answer yet. The first is being worked on, and the rest are queued. */
export function unansweredIn(messages: Message[]): Message[] {
  const unanswered: Message[] = []
  for (const [index, message] of [...messages.entries()].reverse()) {
    // What the agent recalls from elsewhere is over, however it ended.
    if (message.id.startsWith('replay-')) break
    if (message.role !== 'user') continue
    if (!hasEnded(messages[index + 1])) unanswered.unshift(message)
    // Turns end in order; only a command, or the number of an option, can overtake one.
    else if (!/^([/／]|\d$)/.test(textOf(message))) break
  }
  return unanswered
}

/** The stored history, but with the messages that are on screen already: streamed ones tell more, and need no redrawing. */
export function reconcile(history: Message[], shown: Message[]): { messages: Message[]; queued: Message[] } {
  const [running, ...queued] = unansweredIn(history)
  const final = new Map(shown.filter((one) => one.role === 'user' || hasEnded(one)).map((one) => [one.id, one]))
  const messages = history
    .filter((one) => one !== running && !queued.includes(one))
    .map((one) => final.get(one.id) ?? one)
  if (!running) return { messages, queued }

  const last = shown.at(-1)
  const isHalfWritten = last?.role === 'assistant' && !hasEnded(last) && !history.some(({ id }) => id === last.id)
  return { messages: [...messages, running, ...(isHalfWritten ? [last] : [])], queued }
}
