// A chat's history as the AI SDK's UI messages.
import { questionAsMarkdown } from '../../chat/describe.js'
import type { Reply, StoredMessage } from '../../chat/messages.js'
import { Transcript } from '../../chat/transcript.js'
import type { ToolCall, TurnEvent } from '../../chat/turn-events.js'
import type { ChatHistory } from '../../store/history.js'
import type { FileLinks, Links } from '../web/files.js'
import { answeredPart, answerIdOf, filePart, isInquiry } from '../web/ui/ui-stream.js'
import { errorTextOf, outputOf, toolNameOf } from '../web/ui/ui-tools.js'

export interface UiMessage {
  id: string
  role: 'user' | 'assistant'
  parts: object[]
  metadata?: object
}

export const messageIdOf = (reply: Reply): string =>
  reply.kind === 'answer' ? answerIdOf(reply.to[0]?.seq ?? 0) : `reply-${reply.seq}`

const textPart = (text: string): object => ({ type: 'text', text })

export function toUiMessages(history: ChatHistory, files: FileLinks): UiMessage[] {
  const links = files.rationed()
  const { prologue, messages, replies } = history
  const unanswered = new Set(history.unanswered)
  const taken = new Set<string>()
  const placed: [place: number, make: () => UiMessage][] = []
  for (const message of messages) {
    const id = taken.has(message.id) ? `message-${message.seq}` : message.id
    taken.add(id)
    const metadata = unanswered.has(message.seq) ? { unanswered: true } : undefined
    placed.push([message.seq, () => ({ id, role: 'user', parts: userParts(message, links), metadata })])
  }
  // An answer stands right after its message, ahead of others that were queued meanwhile.
  let latest = 0
  for (const reply of replies) {
    const seq = (reply.kind === 'unprompted' ? reply.during : reply.to?.at(-1)?.seq) ?? latest
    latest = Math.max(latest, seq)
    placed.push([seq + 0.5, () => assistantMessage(reply, links)])
  }
  // Made from the newest back, so that it is their files that go inline.
  const newestFirst = placed
    .sort(([a], [b]) => a - b)
    .reverse()
    .map(([, make]) => make())
  return [
    ...prologue.map(({ role, events }, index) => ({ id: `replay-${index}`, role, parts: partsOf(events, links) })),
    ...newestFirst.reverse(),
  ]
}

const userParts = ({ text, files = [] }: StoredMessage, links: Links): object[] => [
  ...(text ? [textPart(text)] : []),
  ...files.map((file) => filePart(links.forClient(file))),
]

function assistantMessage(reply: Reply, links: Links): UiMessage {
  const parts = reply.kind === 'notice' ? [] : partsOf(reply.events, links)
  if (reply.kind !== 'answer') return { id: messageIdOf(reply), role: 'assistant', parts }
  const note = reply.note ? [textPart(parts.length > 0 ? `\n\n${reply.note}` : reply.note)] : []
  return {
    id: messageIdOf(reply),
    role: 'assistant',
    parts: [...parts, ...note],
    metadata: { outcome: reply.outcome },
  }
}

function partsOf(events: TurnEvent[], links: Links): object[] {
  // Without its approvals, a transcript has each tool once.
  const shown = events.flatMap((event): TurnEvent | [] => {
    if (event.type === 'question')
      return event.question.tool ? [] : { type: 'text', text: `\n\n${questionAsMarkdown(event.question)}\n\n` }
    if (event.type === 'answered') return isInquiry(event.questionId, events) ? event : []
    return event.type === 'decision' ? [] : event
  })
  const refusals = new Set(
    events.flatMap((event) => (event.type === 'answered' && !event.allowed ? event.questionId : [])),
  )
  const questions = events.flatMap((event) => (event.type === 'question' ? event.question : []))
  const denials = new Map(questions.filter(({ id }) => refusals.has(id)).map(({ id, tool }) => [tool?.id, id]))
  return new Transcript(shown).events.flatMap((event) => {
    if (event.type === 'text') return textPart(event.text)
    if (event.type === 'thought') return { type: 'reasoning', text: event.text }
    if (event.type === 'answered') return answeredPart(event)
    if (event.type === 'plan') return { type: 'data-plan', id: 'plan', data: { entries: event.entries } }
    if (event.type === 'file') return filePart(links.forClient(event.file))
    return event.type === 'tool' ? toolPart(event.call, denials.get(event.call.id)) : []
  })
}

function resultOf(call: ToolCall, deniedIn: string | undefined): object {
  if (deniedIn) return { state: 'output-denied', approval: { id: deniedIn, approved: false } }
  return call.status === 'completed'
    ? { state: 'output-available', output: outputOf(call) }
    : { state: 'output-error', errorText: errorTextOf(call) }
}

const toolPart = (call: ToolCall, deniedIn: string | undefined): object => ({
  type: 'dynamic-tool',
  toolCallId: call.id,
  toolName: toolNameOf(call),
  title: call.title,
  input: call.input ?? {},
  providerExecuted: true,
  ...resultOf(call, deniedIn),
})
