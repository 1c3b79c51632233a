import type { CallbackQuery, Update } from 'telegraf/types'
import { messageOf } from '../../base/errors.js'
import type { ConnectorContext, IncomingMessage } from '../messaging/connector.js'
import type { Call } from './api.js'
import { type Bot, readMessage, readPress } from './incoming.js'

type Context = Pick<ConnectorContext<unknown>, 'receive' | 'press' | 'log'>

export const UPDATE_KINDS = ['message', 'callback_query'] as const

const MAX_PRESS_ANSWER = 200

/** Hands a poll's updates to the gateway in order, and resolves once it has them all. */
export async function handOver(updates: Update[], bot: Bot, context: Context, call: Call): Promise<void> {
  const messages: IncomingMessage[] = []
  const store = async (): Promise<void> => {
    if (messages.length > 0) await context.receive(messages.splice(0))
  }
  for (const update of updates) {
    if ('message' in update) {
      const message = readMessage(update.message, bot)
      if (message) messages.push(message)
    } else if ('callback_query' in update) {
      await store()
      await takePress(update.callback_query, context, call)
    }
  }
  await store()
}

async function takePress(query: CallbackQuery, context: Context, call: Call): Promise<void> {
  const press = readPress(query)
  const line = press && (await context.press(press))
  // This only stops the button from spinning, so the next update does not wait for it.
  call('answerCallbackQuery', {
    callback_query_id: query.id,
    text: line?.slice(0, MAX_PRESS_ANSWER).toWellFormed(),
  }).catch((error) => context.log.debug('A button press was left unanswered', { cause: messageOf(error) }))
}
