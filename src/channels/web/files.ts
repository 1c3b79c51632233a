// Files to and from the clients of the HTTP and WebSocket channels.
import { createReadStream, readFileSync, statSync } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { basename, join, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { FastifyInstance } from 'fastify'
import { messageOf } from '../../base/errors.js'
import type { Chat, LostFile, NewMessage } from '../../chat/messages.js'
import type { ChatFile, ReceivedFile } from '../../chat/turn-events.js'
import { chatFolder, fileAt, saveFile } from '../../media/chat-files.js'
import { bytesOfDataUrl, toDataUrl } from '../../media/data-url.js'
import { statedType, UNKNOWN_TYPE } from '../../media/media-type.js'
import type { ChannelContext } from '../contract.js'
import { BadRequest, below } from './server.js'

const MAX_FILES = 100
/** Up to here a file goes inline: to an agent as content, and to a client as a data URL. */
const MAX_INLINE_BYTES = 5 * 2 ** 20
/** Of the data URLs in one history, which an AI SDK client posts back with its next message. */
const MAX_RATION_LENGTH = 32 * 2 ** 20
const STORED_FILE = /^chat-\w+\/(sent|received)-\w+\/(?!\.\.?$)[^/\\\0]+$/
/** As a history gives it, and as a client posts it back with a regenerate or an edit. */
const OUR_PATH = /^(?=\/).*\/files\/(chat-\w+)\/((?:sent|received)-\w+)\/([^/]+)$/

/** Reads file parts as the AI SDK writes them. */
export function postedFiles(parts: unknown[]): ChatFile[] {
  if (parts.length > MAX_FILES) throw new BadRequest(`A message may have ${MAX_FILES} files at most.`)
  return parts.map((part) => {
    const { url, mediaType, filename } = Object(part) as Record<string, unknown>
    if (typeof url !== 'string' || !(/^(data|https?):/.test(url) || OUR_PATH.test(url))) {
      throw new BadRequest('The "url" of a file part must be a data: URL or a web address.')
    }
    const declared = typeof mediaType === 'string' && mediaType ? mediaType : url.slice('data:'.length, 200)
    const type = statedType(declared) ?? UNKNOWN_TYPE
    const unnamed = /^(image|audio)\//.test(type) ? type.replace('/', '.') : 'file'
    return { url, mediaType: type, name: typeof filename === 'string' && filename.trim() ? filename : unnamed }
  })
}

function bytesOf({ url, name }: ChatFile): Buffer {
  try {
    return bytesOfDataUrl(url)
  } catch (error) {
    throw new BadRequest(`The file "${name}" cannot be read: ${messageOf(error)}.`)
  }
}

/** Only a file of this chat. Its name is looked for among those that are there, so that it can lead nowhere else. */
async function keptBefore(folder: string, { url, name, mediaType }: ChatFile): Promise<ReceivedFile> {
  const [, chat, own = '', encoded] = OUR_PATH.exec(url) ?? []
  const names = chat === basename(folder) ? await readdir(join(folder, own)).catch(() => []) : []
  const found = names.find((one) => encodeURIComponent(one) === encoded)
  if (!found) throw new BadRequest(`The file "${name}" is no longer kept in this chat.`)
  const path = join(folder, own, found)
  return asReceived(fileAt(path, mediaType), (await stat(path)).size)
}

const asReceived = (file: ChatFile, size: number): ReceivedFile => ({
  ...file,
  inline: size <= MAX_INLINE_BYTES,
  voice: file.mediaType.startsWith('audio/'),
})

/** Puts posted files on the disk. A web address is passed on as it is, and never fetched. */
export async function keepFiles(
  context: ChannelContext,
  chat: Chat,
  posted: ChatFile[],
): Promise<Pick<NewMessage, 'files' | 'lostFiles'>> {
  const folder = chatFolder(context.mediaRoot, chat)
  const files: ReceivedFile[] = []
  const lostFiles: LostFile[] = []
  for (const file of posted) {
    const bytes = file.url.startsWith('data:') ? bytesOf(file) : undefined
    if (!bytes) files.push(OUR_PATH.test(file.url) ? await keptBefore(folder, file) : file)
    else if (bytes.length > context.maxFileBytes) lostFiles.push({ name: file.name, why: 'too-large' })
    else files.push(asReceived(await saveFile(folder, 'received', file, bytes), bytes.length))
  }
  return { files, lostFiles }
}

export interface Links {
  forClient(file: ChatFile): ChatFile
}

/** Gives clients the files on the disk: a small one as a data URL, and a large one as a path to fetch with their token. */
export class FileLinks {
  readonly #root: string
  readonly #route: string

  constructor(app: FastifyInstance, mediaRoot: string, basePath: string) {
    this.#root = mediaRoot
    this.#route = below(basePath, 'files')
    app.get(`${this.#route}/:chat/:folder/:name`, async (request, reply) => {
      const { chat, folder, name } = request.params as Record<'chat' | 'folder' | 'name', string>
      const path = join(mediaRoot, chat, folder, name)
      const found = STORED_FILE.test(`${chat}/${folder}/${name}`) ? await stat(path).catch(() => undefined) : undefined
      if (!found?.isFile()) throw new BadRequest('That file is no longer kept.', 404)
      // Whatever it holds, a browser must not run it as this origin.
      const headers = {
        'content-type': UNKNOWN_TYPE,
        'content-length': found.size,
        'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name).replace(/['()*]/g, escape)}`,
        'content-security-policy': 'sandbox',
        'x-content-type-options': 'nosniff',
      }
      return reply.headers(headers).send(createReadStream(path))
    })
  }

  /** For a response that may hold any number of files. Only those that are asked for first go inline. */
  rationed(): Links {
    let left = MAX_RATION_LENGTH
    return {
      forClient: (file) => {
        const linked = this.forClient(file, Math.min(MAX_INLINE_BYTES, (left * 3) / 4))
        if (linked.url !== file.url) left -= linked.url.length
        return linked
      },
    }
  }

  /** Synchronous, so that the file keeps its place in a stream. */
  forClient({ name, mediaType, url }: ChatFile, maxInlineBytes = MAX_INLINE_BYTES): ChatFile {
    if (!url.startsWith('file:')) return { name, mediaType, url }
    const path = fileURLToPath(url)
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY
    if (size <= maxInlineBytes) return { name, mediaType, url: toDataUrl(mediaType, readFileSync(path, 'base64')) }
    return {
      name,
      mediaType,
      url: [this.#route, ...relative(this.#root, path).split(sep).map(encodeURIComponent)].join('/'),
    }
  }
}
