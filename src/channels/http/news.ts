import { EventEmitter } from 'node:events'
import type { FastifyInstance } from 'fastify'
import { SECOND } from '../../base/time.js'
import { type ChatOutput, chatOf } from '../../chat/messages.js'
import type { ChannelContext } from '../contract.js'
import { below } from '../web/server.js'
import { answerIdOf, KEEP_ALIVE } from '../web/ui/ui-stream.js'
import { eventStream } from './event-stream.js'
import type { HttpSettings } from './settings.js'
import { messageIdOf } from './ui-messages.js'

const KEEP_ALIVE_MS = 15 * SECOND

/** The assistant message that an output begins, sets going again or ends. */
function subjectOf(output: ChatOutput): string | undefined {
  switch (output.type) {
    case 'turn-started':
      return answerIdOf(output.turn)
    case 'events':
      return output.events.some(({ type }) => type === 'answered') ? answerIdOf(output.turn) : undefined
    case 'reply': {
      const { reply } = output
      if (reply.kind === 'notice') return undefined
      const standsAlone = reply.kind === 'answer' ? reply.to.some(({ silent }) => !silent) : !reply.during
      return standsAlone ? messageIdOf(reply) : undefined
    }
  }
}

/** Tells an idle client when a chat has something new, which it then fetches or resumes. */
export class News {
  readonly #byChat = new EventEmitter().setMaxListeners(0)

  constructor(app: FastifyInstance, { id, settings }: ChannelContext<HttpSettings>) {
    app.get<{ Params: { chatId: string } }>(below(settings.chatPath, 'sessions/:chatId/news'), (request, reply) => {
      const chat = chatOf(id, request.params.chatId)
      const { open, closed } = eventStream(reply)
      const send = open()
      if (closed.aborted) return
      const tell = (messageId: string): void => send({ type: 'changed', messageId })
      const timer = setInterval(() => send(KEEP_ALIVE), KEEP_ALIVE_MS)
      this.#byChat.on(chat, tell)
      closed.addEventListener('abort', () => {
        clearInterval(timer)
        this.#byChat.off(chat, tell)
      })
      send({ type: 'listening' })
    })
  }

  show(output: ChatOutput): void {
    const messageId = this.#byChat.listenerCount(output.chat) > 0 && subjectOf(output)
    if (messageId) this.#byChat.emit(output.chat, messageId)
  }
}
