// A chat's history as the AI SDK's UI messages.
import { readFile } from 'node:fs/promises'
import type { Reply, StoredMessage } from '../../chat/messages.js'
import { Transcript } from '../../chat/transcript.js'
import type { ChatFile, ToolCall, TurnEvent } from '../../chat/turn-events.js'
import { toDataUrl } from '../../media/data-url.js'
import type { ChatHistory } from '../../store/history.js'
import { answerIdOf } from './ui-stream.js'
import { errorTextOf, outputOf, toolNameOf } from './ui-tools.js'

export interface UiMessage {
  id: string
  role: 'user' | 'assistant'
  parts: object[]
  metadata?: object
}

const textPart = (text: string): object => ({ type: 'text', text })
const filePart = ({ url, mediaType, name }: ChatFile): object => ({ type: 'file', url, mediaType, filename: name })

export async function toUiMessages({ prologue, messages, replies }: ChatHistory): Promise<UiMessage[]> {
  const taken = new Set<string>()
  const placed: [place: number, message: UiMessage][] = []
  for (const message of messages) {
    const id = taken.has(message.id) ? `message-${message.seq}` : message.id
    taken.add(id)
    placed.push([message.seq, { id, role: 'user', parts: await userParts(message) }])
  }
  // An answer stands right after its message, ahead of others that were queued meanwhile.
  let latest = 0
  for (const reply of replies) {
    const seq = (reply.kind === 'answer' && reply.to.at(-1)?.seq) || latest
    latest = Math.max(latest, seq)
    placed.push([seq + 0.5, assistantMessage(reply)])
  }
  return [
    ...prologue.map(({ role, events }, index) => ({ id: `replay-${index}`, role, parts: partsOf(events) })),
    ...placed.sort(([a], [b]) => a - b).map(([, message]) => message),
  ]
}

async function userParts({ text, files = [] }: StoredMessage): Promise<object[]> {
  const attached = files.map(async (file) => {
    if (!file.url.startsWith('file:')) return filePart(file)
    const base64 = await readFile(new URL(file.url), 'base64').catch(() => undefined)
    return base64 === undefined
      ? textPart(`[${file.name}: no longer kept]`)
      : filePart({ ...file, url: toDataUrl(file.mediaType, base64) })
  })
  return [...(text ? [textPart(text)] : []), ...(await Promise.all(attached))]
}

function assistantMessage(reply: Reply): UiMessage {
  const parts = reply.kind === 'notice' ? [] : partsOf(reply.events)
  if (reply.kind !== 'answer') return { id: `reply-${reply.seq}`, role: 'assistant', parts }
  const note = reply.note ? [textPart(parts.length > 0 ? `\n\n${reply.note}` : reply.note)] : []
  return {
    id: answerIdOf(reply.to[0]?.seq ?? 0),
    role: 'assistant',
    parts: [...parts, ...note],
    metadata: { outcome: reply.outcome },
  }
}

function partsOf(events: TurnEvent[]): object[] {
  // Without its questions, a transcript has each tool once.
  const shown = events.filter(({ type }) => type !== 'question' && type !== 'answered' && type !== 'decision')
  return new Transcript(shown).events.flatMap((event) => {
    if (event.type === 'text') return textPart(event.text)
    if (event.type === 'thought') return { type: 'reasoning', text: event.text }
    if (event.type === 'plan') return { type: 'data-plan', id: 'plan', data: { entries: event.entries } }
    if (event.type === 'file') return filePart(event.file)
    return event.type === 'tool' ? toolPart(event.call) : []
  })
}

const toolPart = (call: ToolCall): object => ({
  type: 'dynamic-tool',
  toolCallId: call.id,
  toolName: toolNameOf(call),
  title: call.title,
  input: call.input ?? {},
  providerExecuted: true,
  ...(call.status === 'completed'
    ? { state: 'output-available', output: outputOf(call) }
    : { state: 'output-error', errorText: errorTextOf(call) }),
})
