// From ACP's words to ours.
import { basename } from 'node:path'
import type * as acp from '@agentclientprotocol/sdk'
import type { AgentOutput, ToolCall } from '../../chat/turn-events.js'
import { toDataUrl } from '../../media/data-url.js'
import { UNKNOWN_TYPE } from '../../media/media-type.js'
import type { SessionOption, TurnEnd } from '../agent.js'
import type { Preset } from './presets.js'

export function toOutput(content: acp.ContentBlock): AgentOutput {
  const file = (name: string, mediaType: string, base64: string): AgentOutput => ({
    type: 'file',
    file: { name, mediaType, url: toDataUrl(mediaType, base64) },
  })
  switch (content.type) {
    case 'text':
      return { type: 'text', text: content.text }
    case 'image':
    case 'audio':
      return file(`${content.type}.${content.mimeType.match(/\/(\w+)/)?.[1] ?? 'bin'}`, content.mimeType, content.data)
    case 'resource_link':
      return {
        type: 'file',
        file: { name: content.name, mediaType: content.mimeType ?? UNKNOWN_TYPE, url: content.uri },
      }
    case 'resource': {
      const { resource } = content
      return 'text' in resource
        ? file(basename(resource.uri), resource.mimeType ?? 'text/plain', Buffer.from(resource.text).toString('base64'))
        : file(basename(resource.uri), resource.mimeType ?? UNKNOWN_TYPE, resource.blob)
    }
  }
}

export function toToolCall(update: acp.ToolCallUpdate, preset: Preset | undefined): ToolCall {
  const { toolCallId: id, title, name, kind, status, rawInput, rawOutput: output, content, locations } = update
  const input = rawInput ?? (preset?.titleIsCommand && kind === 'execute' && title ? { command: title } : undefined)
  const fields = { title, name, kind, status, input, output, content, paths: locations?.map(({ path }) => path) }
  // ACP says "unchanged" with null too.
  return {
    id,
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null)),
  }
}

export function toOption(option: acp.SessionConfigOption): SessionOption {
  const choices =
    option.type === 'select'
      ? option.options.flatMap((entry) => ('options' in entry ? entry.options : entry))
      : ['true', 'false'].map((value) => ({ value, name: value }))
  return {
    id: option.id,
    name: option.name,
    category: option.category ?? undefined,
    value: String(option.currentValue),
    choices: choices.map(({ value, name }) => ({ value, name })),
  }
}

const OUTCOMES: Record<string, TurnEnd['outcome']> = {
  cancelled: 'cancelled',
  refusal: 'refused',
  max_tokens: 'truncated',
  max_turn_requests: 'truncated',
}

/** The SDK does not check responses. */
export const toOutcome = (response: { stopReason?: string } | null): TurnEnd['outcome'] =>
  OUTCOMES[response?.stopReason ?? ''] ?? 'completed'
