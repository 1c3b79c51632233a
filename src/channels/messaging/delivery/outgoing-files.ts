import { stat } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { fenced, shorten } from '../../../base/text.js'
import type { ChatFile } from '../../../chat/turn-events.js'
import { type Block, measure } from '../../../markup/index.js'
import { chatFolder, saveFile } from '../../../media/chat-files.js'
import { bytesOfDataUrl } from '../../../media/data-url.js'
import type { SendBody } from '../../../store/ledger.js'
import type { Route } from './route.js'
import type { Item } from './turn-script.js'

/** An answer is too long for a chat past this many full messages, or this many characters. */
const TOO_LONG = { messages: 20, length: 100_000 }
const OPENING_LENGTH = 1500

const save = ({ line, chat }: Route, file: Omit<ChatFile, 'url'>, content: string | Buffer): Promise<ChatFile> =>
  saveFile(chatFolder(line.context.mediaRoot, chat), 'sent', file, content)

/** A file as the ledger holds it, on the disk; or the line that says why this chat cannot have it. */
export async function sendable(route: Route, file: ChatFile): Promise<NonNullable<SendBody['file']> | Block> {
  const { maxFileBytes } = route.line.connector.capabilities
  const { cannotSend, tooLargeToSend } = route.say.files
  if (!maxFileBytes) return { type: 'text', text: cannotSend(file.name) }
  try {
    const { url, name, mediaType } = file.url.startsWith('data:')
      ? await save(route, file, bytesOfDataUrl(file.url))
      : file
    const path = fileURLToPath(url)
    const { size } = await stat(path)
    // No platform takes an empty file.
    if (size === 0) return { type: 'text', text: cannotSend(name) }
    return size > maxFileBytes ? { type: 'text', text: tooLargeToSend(name) } : { path, name, mediaType, size }
  } catch {
    return { type: 'text', text: cannotSend(file.name) }
  }
}

/** Text that is too long for a chat becomes its opening and a file. Our own closing line stays in the chat. */
export async function withinReason(route: Route, items: Item[]): Promise<Item[]> {
  const { maxText, maxFileBytes = 0 } = route.line.connector.capabilities
  const blocks = items.filter((item) => item.type !== 'file')
  const length = blocks.reduce((sum, { text }) => sum + text.length, 0)
  if (length <= Math.min(TOO_LONG.length, TOO_LONG.messages * maxText.length)) return items
  const whole = blocks
    .map((block) => (block.type === 'code' || block.type === 'aside' ? fenced(block.text) : block.text))
    .join('\n\n')
  if (measure(whole, 'utf8') > maxFileBytes) return items

  const file = await save(route, { name: 'answer.md', mediaType: 'text/markdown' }, whole)
  const closing = blocks.slice(-1).filter(({ type, text }) => type === 'text' && text.length < OPENING_LENGTH)
  return [
    { type: 'markdown', text: shorten(whole, OPENING_LENGTH) },
    { type: 'text', text: route.say.files.restInFile },
    { type: 'file', file },
    ...items.filter(({ type }) => type === 'file'),
    ...closing,
  ]
}
