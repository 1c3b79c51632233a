import { createHash, randomUUID } from 'node:crypto'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { messageOf } from '../../base/errors.js'
import { type Chat, chatOf, type NewMessage } from '../../chat/messages.js'
import type { ChannelContext } from '../contract.js'
import { type FileLinks, keepFiles } from '../web/files.js'
import { BadRequest, below, checkedId, webSender } from '../web/server.js'
import { type PostedApproval, type PostedPrompt, readChatRequest } from './chat-request.js'
import type { HttpSettings } from './settings.js'
import type { Reader, Streams } from './streams.js'
import { answerIdOf, UiStream } from './ui-stream.js'

type Content = Omit<NewMessage, 'chat' | 'sender'>

/** A command that a route gives on the client's behalf. */
function silently(text: string): Content {
  const id = randomUUID()
  return { id, key: id, text, silent: true }
}

const answering = ({ approved, always, questionId }: PostedApproval): Content =>
  silently(`${!approved ? '/deny' : always ? '/approve always' : '/approve'} ${questionId}`)

/** The same id with the same content is one message posted again. Some clients give every message the same id. */
function keyOf({ id, again, text, files }: PostedPrompt): string {
  if (!id || again) return randomUUID()
  const hash = createHash('sha256').update(text)
  for (const { url } of files) hash.update(url)
  return `${id} ${hash.digest('base64url').slice(0, 16)}`
}

export function addChatRoutes(
  app: FastifyInstance,
  context: ChannelContext<HttpSettings>,
  streams: Streams,
  files: FileLinks,
): void {
  const { chatPath, ssePath } = context.settings

  async function contentOf(chat: Chat, posted: PostedPrompt): Promise<Content> {
    const kept = posted.files.length > 0 ? await keepFiles(context, chat, posted.files) : {}
    const id = posted.id && !posted.again ? posted.id : randomUUID()
    return { id, key: keyOf(posted), text: posted.text, preamble: posted.preamble, ...kept }
  }

  function respond(reply: FastifyReply, chat: Chat, seq: number, approval?: PostedApproval): Reader {
    const { raw: response, request } = reply.hijack()
    const stream = new UiStream(response, request.raw.socket, approval?.messageId ?? answerIdOf(seq), files, approval)
    const reader = { stream, seq }
    if (request.raw.socket.destroyed) return reader
    response.once('close', () => streams.remove(chat, reader))
    streams.add(chat, reader)
    return reader
  }

  async function post(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { chatId, senderId, posted } = readChatRequest(request.body)
    const chat = chatOf(context.id, chatId)
    const content = posted.type === 'approval' ? answering(posted) : await contentOf(chat, posted)
    const { seq, duplicate } = await context.submit({ ...content, chat, sender: webSender(context.id, senderId) })
    const reader = respond(reply, chat, seq, posted.type === 'approval' ? posted : undefined)
    if (duplicate)
      await streams
        .lookBack(chat, reader)
        .catch((error) => reader.stream.finish({ outcome: 'failed', note: messageOf(error) }))
  }

  function chatIn(request: FastifyRequest): Chat {
    const { id } = { ...(request.query as object), ...(request.params as object) } as { id?: unknown }
    if (typeof id !== 'string' || !id.trim()) throw new BadRequest('Not Found', 404)
    return chatOf(context.id, checkedId(id.trim(), 'chat id'))
  }

  function resume(request: FastifyRequest, reply: FastifyReply): void {
    const chat = chatIn(request)
    const turn = streams.runningTurn(chat)
    if (turn) respond(reply, chat, turn)
    else reply.code(204).send()
  }

  async function cancel(request: FastifyRequest): Promise<{ cancelled: boolean }> {
    const chat = chatIn(request)
    if (await context.store.inbox.isIdle(chat)) return { cancelled: false }
    await context.submit({ ...silently('/cancel'), chat, sender: webSender(context.id, undefined) })
    return { cancelled: true }
  }

  app.post(chatPath, post)
  app.post(below(chatPath, ':id/cancel'), cancel)
  const resumePaths = new Set([below(chatPath, ':id/stream'), below(ssePath, ':id'), ssePath, chatPath])
  for (const path of resumePaths) if (!app.hasRoute({ method: 'GET', url: path })) app.get(path, resume)
}
