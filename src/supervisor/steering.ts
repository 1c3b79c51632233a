// How the operator stops and starts things.
import { GatewayError } from '../base/errors.js'
import { type Chat, TERMINAL } from '../chat/messages.js'
import type { ChannelChild } from './channel-child.js'
import type { Gateway } from './gateway.js'
import { checkReachable, sayAsOperator } from './posting.js'

export function channelIn({ channels }: Gateway, id: string): ChannelChild {
  const found = channels.find(({ config }) => config.id === id)
  if (found) return found
  const known = channels.map(({ config }) => config.id).join(', ')
  const why = id === TERMINAL ? 'starts by itself, for "chat" and "acp", and is not switched' : 'is not a channel'
  throw new GatewayError('CHANNEL_UNKNOWN', `"${id}" ${why}. The gateway has: ${known}.`)
}

export const startChannel = (gateway: Gateway, id: string): Promise<void> =>
  gateway.change(() => channelIn(gateway, id).switchOn())

export const stopChannel = (gateway: Gateway, id: string): Promise<void> =>
  gateway.change(() => channelIn(gateway, id).switchOff())

/** Says `/cancel` in the chat, if there is anything to cancel, and returns whether there was. */
export async function cancel(gateway: Gateway, chat: Chat): Promise<boolean> {
  checkReachable(gateway, chat)
  if (gateway.services.store.tables.inbox.isIdle(chat)) return false
  await sayAsOperator(gateway, chat, '/cancel')
  return true
}
