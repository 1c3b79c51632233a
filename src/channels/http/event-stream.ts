import type { FastifyReply } from 'fastify'
import { type Frame, Outflow } from '../web/outflow.js'
import { CORS_HEADERS } from '../web/server.js'
import type { Exchange } from '../web/ui/chats.js'
import { DONE, KEEP_ALIVE } from '../web/ui/ui-stream.js'

const HEADERS = {
  ...CORS_HEADERS,
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  connection: 'keep-alive',
  'x-vercel-ai-ui-message-stream': 'v1',
  'x-accel-buffering': 'no',
}

const encode = (chunk: Frame): string =>
  chunk === DONE ? 'data: [DONE]\n\n' : chunk === KEEP_ALIVE ? ':\n\n' : `data: ${JSON.stringify(chunk)}\n\n`

/** Answers a request with server-sent events. */
export function eventStream(reply: FastifyReply): Exchange {
  const { raw: response, request } = reply
  const { socket } = request.raw
  const closed = new AbortController()
  // A reason of its own spares each response the making of an exception.
  if (socket.destroyed) closed.abort('closed')
  response.once('close', () => closed.abort('closed'))
  return {
    closed: closed.signal,
    open() {
      reply.hijack()
      response.writeHead(200, HEADERS)
      const outflow = new Outflow(socket, (chunks) => {
        const text = chunks.map(encode).join('')
        if (chunks.at(-1) === DONE) response.end(text)
        else response.write(text)
      })
      return (chunk) => outflow.push(chunk)
    },
  }
}
