// From our words to ACP's.
import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import type * as acp from '@agentclientprotocol/sdk'
import type { Prompt } from '../agent.js'
import type { McpServer } from '../settings.js'

const MODEL_IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/

export async function toContent({ text, files }: Prompt, accepts: acp.PromptCapabilities): Promise<acp.ContentBlock[]> {
  const blocks: acp.ContentBlock[] = text ? [{ type: 'text', text }] : []
  for (const file of files) blocks.push(...(await fileContent(file, accepts)))
  return blocks
}

/** Every file is named by its path, in words, which every agent reads. A picture or a sound also goes inline where it can. */
async function fileContent(
  { url, mediaType, inline, pathOnHost }: Prompt['files'][number],
  accepts: acp.PromptCapabilities,
): Promise<acp.ContentBlock[]> {
  const path = url.startsWith('file:') ? fileURLToPath(url) : undefined
  const mention: acp.ContentBlock = { type: 'text', text: `[Attached: ${pathOnHost ?? path ?? url} (${mediaType})]` }
  const type = MODEL_IMAGE_TYPES.test(mediaType) ? 'image' : mediaType.startsWith('audio/') ? 'audio' : undefined
  if (!path || !inline || !type || !accepts[type]) return [mention]
  return [mention, { type, mimeType: mediaType, data: await readFile(path, 'base64') }]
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
