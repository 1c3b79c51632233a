import { hash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { mkdir, mkdtemp, readdir, rm, rmdir, stat, writeFile } from 'node:fs/promises'
import { basename, dirname, extname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { codeOf } from '../base/errors.js'
import type { Chat } from '../chat/messages.js'
import type { ChatFile } from '../chat/turn-events.js'

const CHAT_FOLDER = /^chat-[0-9a-f]{16}$/
const MAX_STEM_LENGTH = 50

/** Where a chat's files are kept. */
export const chatFolder = (root: string, chat: Chat): string => join(root, `chat-${hash('sha256', chat).slice(0, 16)}`)

/** A sender's file name as one that is harmless on every system. */
export function safeName(name: string): string {
  const last = name.toWellFormed().split(/[/\\]/).findLast(Boolean) ?? ''
  const plain = last.replace(/[\p{Cc}<>:"|?*]/gu, '_').replace(/^\s+|[\s.]+$/g, '') || 'file'
  const extension = extname(plain).length <= 12 ? extname(plain) : ''
  const stem = [...plain.slice(0, plain.length - extension.length)].slice(0, MAX_STEM_LENGTH).join('')
  return `${/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(stem) ? '_' : ''}${stem}${extension}`
}

/** Which way a file went. */
type Direction = 'received' | 'sent'

/** A path for a new file, in a folder of its own. */
export async function newFilePath(folder: string, direction: Direction, name: string): Promise<string> {
  const make = (): Promise<string> =>
    mkdir(folder, { recursive: true, mode: 0o700 }).then(() => mkdtemp(join(folder, `${direction}-`)))
  // Between the two steps, the chat's folder may be removed for being empty.
  const own = await make().catch((error) => (codeOf(error) === 'ENOENT' ? make() : Promise.reject(error)))
  return join(own, safeName(name))
}

export const fileAt = (path: string, mediaType: string): ChatFile => ({
  name: basename(path),
  mediaType,
  url: pathToFileURL(path).href,
})

export async function saveFile(
  folder: string,
  direction: Direction,
  file: Omit<ChatFile, 'url'>,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<ChatFile> {
  const path = await newFilePath(folder, direction, file.name)
  try {
    await writeFile(path, content, { mode: 0o600, flush: true })
    return fileAt(path, file.mediaType)
  } catch (error) {
    await discardFile(path)
    throw error
  }
}

export const discardFile = (path: string): Promise<void> => rm(dirname(path), { recursive: true, force: true })

/** A download that ends, or `/file-clear`, may take away what was listed a moment ago. */
const statUnlessGone = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined)

/** Oldest first. */
export async function receivedFiles(folder: string): Promise<{ path: string; size: number }[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => [])
  const paths = entries.flatMap((entry) =>
    entry.isFile() && basename(entry.parentPath).startsWith('received-') ? join(entry.parentPath, entry.name) : [],
  )
  const found = await Promise.all(paths.map(async (path) => ({ path, stats: await statUnlessGone(path) })))
  return found
    .flatMap(({ path, stats }) => (stats ? { path, size: stats.size, at: stats.mtimeMs } : []))
    .sort((a, b) => a.at - b.at)
}

/** Removes the files from before `before` and the folders that they leave empty, and nothing else that `root` may hold. Returns how many. */
export async function removeExpiredFiles(root: string, before: number): Promise<number> {
  let removed = 0
  for (const chat of (await readdir(root).catch(() => [])).filter((name) => CHAT_FOLDER.test(name))) {
    for (const entry of await readdir(join(root, chat)).catch(() => [])) {
      const folder = join(root, chat, entry)
      const stats = await statUnlessGone(folder)
      if (!stats || stats.mtimeMs >= before) continue
      await rm(folder, { recursive: true, force: true })
      removed++
    }
    // Fails unless it is empty.
    await rmdir(join(root, chat)).catch(() => {})
  }
  return removed
}
