// From our words to ACP's.
import { readFile } from 'node:fs/promises'
import type * as acp from '@agentclientprotocol/sdk'
import type { Prompt } from '../agent.js'
import { attachmentOf, PICTURE_TYPES } from '../attachments.js'
import type { McpServer } from '../settings.js'

export async function toContent({ text, files }: Prompt, accepts: acp.PromptCapabilities): Promise<acp.ContentBlock[]> {
  const blocks: acp.ContentBlock[] = text ? [{ type: 'text', text }] : []
  for (const file of files) blocks.push(...(await fileContent(file, accepts)))
  return blocks
}

/** A picture or a sound also goes inline where it can. */
async function fileContent(
  file: Prompt['files'][number],
  accepts: acp.PromptCapabilities,
): Promise<acp.ContentBlock[]> {
  const { mediaType } = file
  const { mention, inlinePath } = attachmentOf(file)
  const type = PICTURE_TYPES.test(mediaType) ? 'image' : mediaType.startsWith('audio/') ? 'audio' : undefined
  if (!inlinePath || !type || !accepts[type]) return [mention]
  return [mention, { type, mimeType: mediaType, data: await readFile(inlinePath, 'base64') }]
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
