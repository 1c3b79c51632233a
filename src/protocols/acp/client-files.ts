// The file access that ACP lets an agent ask its client for.
import { isUtf8 } from 'node:buffer'
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { type ReadTextFileRequest, RequestError, type WriteTextFileRequest } from '@agentclientprotocol/sdk'
import { locate, type Territory } from '../../policy/territory.js'

const MAX_READ_BYTES = 32 * 2 ** 20

export interface FileUser {
  territory(): Territory
  isForbidden(kind: 'read' | 'edit', path: string): boolean
}

function confined(user: FileUser, kind: 'read' | 'edit', requested: string): string {
  const territory = user.territory()
  const { place, path } = locate(territory, requested)
  if (place === 'inside' && !user.isForbidden(kind, path)) return path
  const why = {
    closed: 'belongs to the gateway',
    outside: `is outside ${territory.cwd}`,
    inside: 'is denied by the policy',
  }[place]
  throw RequestError.invalidParams(undefined, `${requested} ${why}`)
}

export async function readTextFile(user: FileUser, { path, line, limit }: ReadTextFileRequest): Promise<string> {
  const real = confined(user, 'read', path)
  const found = await stat(real).catch(() => undefined)
  if (!found) throw RequestError.resourceNotFound(path)
  if (!found.isFile() || found.size > MAX_READ_BYTES) {
    throw RequestError.invalidParams(undefined, `${path} is not a regular file of at most 32 MiB`)
  }
  const first = Math.max(0, (line ?? 1) - 1)
  const lines = (await readFile(real, 'utf8')).split('\n')
  return lines.slice(first, typeof limit === 'number' ? first + limit : undefined).join('\n')
}

export async function writeTextFile(user: FileUser, { path, content }: WriteTextFileRequest): Promise<void> {
  const real = confined(user, 'edit', path)
  const found = await stat(real).catch(() => undefined)
  // Opening a pipe that nobody reads would hold one of the process's few file threads for good.
  if (found && !found.isFile()) throw RequestError.invalidParams(undefined, `${path} is not a regular file`)
  // Each byte that the agent could not read came to it as this character.
  if (found && content.includes('\uFFFD') && !isUtf8(await readFile(real))) {
    throw RequestError.invalidParams(
      undefined,
      `${path} is not UTF-8, and this would destroy what was unreadable in it`,
    )
  }
  await mkdir(dirname(real), { recursive: true })
  await writeFile(real, content)
}
