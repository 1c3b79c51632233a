import { hash, randomUUID } from 'node:crypto'
import { messageOf } from '../../../base/errors.js'
import { type Chat, chatOf, type NewMessage } from '../../../chat/messages.js'
import type { Question } from '../../../chat/turn-events.js'
import type { ChannelContext } from '../../contract.js'
import { type FileLinks, keepFiles } from '../files.js'
import { BadRequest, checkedId, webSender } from '../server.js'
import { type PostedApproval, type PostedPrompt, readChatRequest } from './chat-request.js'
import { type Reader, Streams } from './streams.js'
import { answerIdOf, type Outlet, UiStream } from './ui-stream.js'

type Content = Omit<NewMessage, 'chat' | 'sender'>

/** One request of a client, on either transport. */
export interface Exchange {
  /** Begins the response. */
  open(): Outlet
  /** Aborts when the response has ended, or nobody reads it any more. */
  readonly closed: AbortSignal
}

/** Words that are sent on the client's behalf. */
function silently(text: string): Content {
  const id = randomUUID()
  return { id, key: id, text, silent: true }
}

/** An "always" that is not offered would be refused, and the client could not answer again. It counts as "once". */
function answering({ approved, always, questionId }: PostedApproval, open: Question | undefined): Content {
  const lasting = always && open?.options.some(({ id }) => id === 'always')
  return silently(`${!approved ? '/deny' : lasting ? '/approve always' : '/approve'} ${questionId}`)
}

/** The same id with the same content is one message posted again. Some clients give every message the same id. */
function keyOf({ id, again, text, files }: PostedPrompt): string {
  if (!id || again) return randomUUID()
  const content = text + files.map(({ url }) => url).join('')
  return `${id} ${hash('sha256', content, 'base64url').slice(0, 16)}`
}

/** What the AI SDK's clients can do with a channel's chats, over HTTP or a WebSocket. */
export class UiChats {
  readonly streams: Streams
  readonly #context: ChannelContext
  readonly #files: FileLinks

  constructor(context: ChannelContext, files: FileLinks) {
    this.streams = new Streams(context)
    this.#context = context
    this.#files = files
  }

  chatNamed(id: unknown): Chat {
    if (typeof id !== 'string' || !id.trim()) throw new BadRequest('Not Found', 404)
    return chatOf(this.#context.id, checkedId(id.trim(), 'chat id'))
  }

  /** Stores the message or the approval in a request, and streams what comes of it. */
  async post(request: unknown, exchange: Exchange): Promise<{ chat: Chat; reader: Reader }> {
    const { chatId, senderId, posted } = readChatRequest(request)
    const chat = chatOf(this.#context.id, chatId)
    const content =
      posted.type === 'approval'
        ? answering(posted, this.streams.openQuestion(chat))
        : await this.#contentOf(chat, posted)
    const sender = webSender(this.#context.id, senderId)
    const { seq, duplicate } = await this.#context.submit({ ...content, chat, sender })
    const reader = this.#respond(exchange, chat, seq, posted.type === 'approval' ? posted : undefined)
    if (duplicate)
      await this.streams
        .lookBack(chat, reader)
        .catch((error) => reader.stream.finish({ outcome: 'failed', note: messageOf(error) }))
    return { chat, reader }
  }

  /** Streams the running turn from its start, and says whether there is one. */
  resume(chat: Chat, exchange: Exchange): boolean {
    const turn = this.streams.runningTurn(chat)
    if (turn) this.#respond(exchange, chat, turn)
    return Boolean(turn)
  }

  /** Says whether there was anything to cancel. */
  async cancel(chat: Chat): Promise<boolean> {
    if (await this.#context.store.inbox.isIdle(chat)) return false
    await this.#context.submit({ ...silently('/cancel'), chat, sender: webSender(this.#context.id, undefined) })
    return true
  }

  async #contentOf(chat: Chat, posted: PostedPrompt): Promise<Content> {
    const kept = posted.files.length > 0 ? await keepFiles(this.#context, chat, posted.files) : {}
    const id = posted.id && !posted.again ? posted.id : randomUUID()
    return { id, key: keyOf(posted), text: posted.text, preamble: posted.preamble, ...kept }
  }

  #respond(exchange: Exchange, chat: Chat, seq: number, approval?: PostedApproval): Reader {
    const stream = new UiStream(exchange.open(), approval?.messageId ?? answerIdOf(seq), this.#files, approval)
    const reader = { stream, seq }
    if (exchange.closed.aborted) return reader
    exchange.closed.addEventListener('abort', () => this.streams.remove(chat, reader))
    this.streams.add(chat, reader)
    return reader
  }
}
