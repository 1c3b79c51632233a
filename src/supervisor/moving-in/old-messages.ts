// 0.4 kept an HTTP chat as the AI SDK's UI messages.
import * as z from 'zod'
import type { PastEntry, ToolCall, TurnEvent } from '../../chat/turn-events.js'
import { UNKNOWN_TYPE } from '../../media/media-type.js'

const words = z.string().optional().catch(undefined)

const oldPart = z.object({
  type: z.string(),
  text: words,
  url: words,
  filename: words,
  mediaType: words,
  toolCallId: words,
  toolName: words,
  state: words,
  errorText: words,
  input: z.unknown().optional(),
  output: z.unknown().optional(),
})

type OldPart = z.output<typeof oldPart>

export const oldMessage = z
  .object({ role: z.string(), parts: z.array(oldPart).default([]) })
  .transform(
    ({ role, parts }): PastEntry => ({ role: role === 'assistant' ? role : 'user', events: parts.flatMap(eventsOf) }),
  )

function eventsOf(part: OldPart, index: number): TurnEvent[] {
  const { type, text, url = '', filename = 'file', mediaType = UNKNOWN_TYPE } = part
  if (text && (type === 'text' || type === 'reasoning')) return [{ type: type === 'text' ? type : 'thought', text }]
  // A client chose this URL, and a `file:` one would be served from our disk.
  if (type === 'file' && /^(data|https?):/i.test(url)) return [{ type, file: { name: filename, mediaType, url } }]
  return type === 'dynamic-tool' || type.startsWith('tool-') ? [{ type: 'tool', call: callOf(part, index) }] : []
}

function callOf({ type, toolCallId, toolName, state, input, output, errorText }: OldPart, index: number): ToolCall {
  // Its ACP provider wrapped the real name and input.
  const wrapped = Object(input) as { toolName?: unknown; args?: unknown }
  const isWrapped = typeof wrapped.toolName === 'string'
  const title = isWrapped ? String(wrapped.toolName) : (toolName ?? type.replace(/^tool-/, ''))
  return {
    id: toolCallId ?? `tool-${index}`,
    name: title,
    title,
    status: state === 'output-available' ? 'completed' : 'failed',
    input: isWrapped ? wrapped.args : input,
    output: output ?? errorText,
  }
}
