// From our words to ACP's.
import { readFile, stat } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import type * as acp from '@agentclientprotocol/sdk'
import type { ChatFile } from '../../chat/turn-events.js'
import type { Prompt } from '../agent.js'
import type { McpServer } from '../settings.js'

const MAX_INLINE_BYTES = 5 * 2 ** 20
const MODEL_IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/

export async function toContent({ text, files }: Prompt, accepts: acp.PromptCapabilities): Promise<acp.ContentBlock[]> {
  const blocks: acp.ContentBlock[] = text ? [{ type: 'text', text }] : []
  for (const file of files) blocks.push(...(await fileContent(file, accepts)))
  return blocks
}

/** Every file is named by its path, in words, which every agent reads. A picture also goes inline where it can. */
async function fileContent(file: ChatFile, accepts: acp.PromptCapabilities): Promise<acp.ContentBlock[]> {
  const path = file.url.startsWith('file:') ? fileURLToPath(file.url) : undefined
  const mention: acp.ContentBlock = { type: 'text', text: `[Attached: ${path ?? file.url} (${file.mediaType})]` }
  if (!path || !accepts.image || !MODEL_IMAGE_TYPES.test(file.mediaType)) return [mention]
  if ((await stat(path)).size > MAX_INLINE_BYTES) return [mention]
  return [mention, { type: 'image', mimeType: file.mediaType, data: await readFile(path, 'base64') }]
}

const asPairs = (map: Record<string, string>): { name: string; value: string }[] =>
  Object.entries(map).map(([name, value]) => ({ name, value }))

export const toMcpServer = (server: McpServer): acp.McpServer =>
  'url' in server ? { ...server, headers: asPairs(server.headers) } : { ...server, env: asPairs(server.env) }

/** The agent is only ever told "once": several let an "always" leak into their other sessions. */
export function toPermissionResponse(options: acp.PermissionOption[], allowed: boolean): acp.RequestPermissionResponse {
  const option = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'))
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } }
}
