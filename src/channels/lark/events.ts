// What is done with each event, before Lark is told that we have it.
import type { RawMessageEvent } from '@larksuiteoapi/node-sdk'
import type { ConnectorContext } from '../messaging/connector.js'
import { type Bot, readMessage } from './incoming.js'
import type { Questions } from './questions.js'
import type { Handlers } from './socket.js'

export function createHandlers(context: ConnectorContext<unknown>, bot: Bot, questions: Questions): Handlers {
  // Handlers run side by side, and a message must not overtake one whose quote is still being looked up.
  let lastRead: Promise<unknown> = Promise.resolve()

  return {
    'card.action.trigger': questions.takePress,
    async 'im.message.receive_v1'(event: RawMessageEvent) {
      const read = lastRead.then(() => readMessage(event, bot, context))
      lastRead = read
      const message = await read
      if (message) await context.receive([message])
    },
  }
}
