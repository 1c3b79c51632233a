// Between our words and those of an editor that speaks ACP.
import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import type * as acp from '@agentclientprotocol/sdk'
import { fenced } from '../../base/text.js'
import type { ChatFile, Outcome, Question, ToolCall } from '../../chat/turn-events.js'
import { bytesOfDataUrl, toDataUrl } from '../../media/data-url.js'
import { UNKNOWN_TYPE } from '../../media/media-type.js'
import type { Attachment } from '../seat/seat.js'

const MAX_INLINE_BYTES = 5 * 2 ** 20
const OPTION_KINDS: Record<string, acp.PermissionOptionKind> = { always: 'allow_always', deny: 'reject_once' }

export const STOP_REASONS: Partial<Record<Outcome, acp.StopReason>> = {
  cancelled: 'cancelled',
  refused: 'refusal',
  truncated: 'max_tokens',
}

export function toMessage(blocks: acp.ContentBlock[]): { text: string; files: Attachment[] } {
  const parts = blocks.map(toPart)
  return {
    text: parts.filter((part) => typeof part === 'string').join('\n'),
    files: parts.filter((part) => typeof part !== 'string'),
  }
}

function toPart(block: acp.ContentBlock): string | Attachment {
  switch (block.type) {
    case 'text':
      return block.text
    case 'image':
    case 'audio':
      return { url: toDataUrl(block.mimeType, block.data), mediaType: block.mimeType }
    case 'resource_link':
      return `[${block.name}](${block.uri})`
    case 'resource': {
      const { resource } = block
      if ('text' in resource) return `${resource.uri}\n${fenced(resource.text)}`
      const mediaType = resource.mimeType ?? UNKNOWN_TYPE
      return { url: toDataUrl(mediaType, resource.blob), mediaType, filename: basename(resource.uri) }
    }
  }
}

/** A picture goes whole, if it is small. Any other file is a link, as the editor is on the gateway's machine. */
export function toContent({ name, mediaType: mimeType, url }: ChatFile): acp.ContentBlock {
  const isImage = mimeType.startsWith('image/')
  const bytes = url.startsWith('data:') ? bytesOfDataUrl(url) : isImage ? smallFileAt(url) : undefined
  if (!bytes) return { type: 'resource_link', name, mimeType, uri: url }
  const data = bytes.toString('base64')
  return isImage
    ? { type: 'image', mimeType, data }
    : { type: 'resource', resource: { uri: name, mimeType, blob: data } }
}

function smallFileAt(url: string): Buffer | undefined {
  if (!url.startsWith('file:')) return undefined
  const path = fileURLToPath(url)
  const size = statSync(path, { throwIfNoEntry: false })?.size
  return size !== undefined && size <= MAX_INLINE_BYTES ? readFileSync(path) : undefined
}

export const toToolUpdate = (call: ToolCall): acp.ToolCallUpdate => ({
  toolCallId: call.id,
  title: call.title,
  kind: call.kind as acp.ToolKind | undefined,
  status: call.status,
  rawInput: call.input,
  rawOutput: call.output,
  // The agent's terminals and sessions are not the editor's.
  content: call.content?.filter(({ type }) => type === 'content' || type === 'diff') as acp.ToolCallContent[],
  locations: call.paths?.map((path) => ({ path })),
})

/** A title is no proof of what will run, so the real command goes with it. An editor draws a diff by itself. */
export function toPermissionRequest(question: Question): Omit<acp.RequestPermissionRequest, 'sessionId'> {
  const { id, text, tool, detail, options } = question
  const call = tool ? toToolUpdate(tool) : { toolCallId: id, title: text }
  const shown = detail && detail.language !== 'diff' ? fenced(detail.text, detail.language) : undefined
  return {
    toolCall: shown ? { ...call, content: [{ type: 'content', content: { type: 'text', text: shown } }] } : call,
    options: options.map(({ id, label }) => ({ optionId: id, name: label, kind: OPTION_KINDS[id] ?? 'allow_once' })),
  }
}
