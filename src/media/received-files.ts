import { createHash } from 'node:crypto'
import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Chat } from '../chat/messages.js'
import type { ChatFile } from '../chat/turn-events.js'

const CHAT_FOLDER = /^chat-[0-9a-f]{16}$/
const MAX_STEM_LENGTH = 50

/** Where the files that a chat sent are kept, each in a folder of its own so that names cannot clash. */
export const chatFolder = (root: string, chat: Chat): string =>
  join(root, `chat-${createHash('sha256').update(chat).digest('hex').slice(0, 16)}`)

/** A sender's file name as one that is harmless on every system. */
export function safeName(name: string): string {
  const last = name.toWellFormed().split(/[/\\]/).findLast(Boolean) ?? ''
  const plain = last.replace(/[\p{Cc}<>:"|?*]/gu, '_').replace(/^\s+|[\s.]+$/g, '') || 'file'
  const extension = extname(plain).length <= 12 ? extname(plain) : ''
  const stem = [...plain.slice(0, plain.length - extension.length)].slice(0, MAX_STEM_LENGTH).join('')
  return `${/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(stem) ? '_' : ''}${stem}${extension}`
}

export async function saveFile(
  folder: string,
  file: Omit<ChatFile, 'url'>,
  content: Uint8Array | AsyncIterable<Uint8Array>,
): Promise<ChatFile> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const name = safeName(file.name)
  const path = join(await mkdtemp(join(folder, 'file-')), name)
  await writeFile(path, content, { mode: 0o600, flush: true })
  return { name, mediaType: file.mediaType, url: pathToFileURL(path).href }
}

/** Removes the files received before `before`, and nothing else that `root` may hold. Returns how many. */
export async function removeExpiredFiles(root: string, before: number): Promise<number> {
  let removed = 0
  for (const chat of (await readdir(root).catch(() => [])).filter((name) => CHAT_FOLDER.test(name))) {
    for (const entry of await readdir(join(root, chat))) {
      const folder = join(root, chat, entry)
      if ((await stat(folder)).mtimeMs >= before) continue
      await rm(folder, { recursive: true, force: true })
      removed++
    }
  }
  return removed
}
