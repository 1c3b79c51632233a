// How the operator stops and starts things.
import { GatewayError } from '../base/errors.js'
import type { Chat } from '../chat/messages.js'
import type { ChannelChild } from './channel-child.js'
import type { Gateway } from './gateway.js'
import { checkChat, post } from './posting.js'

function channelIn({ channels }: Gateway, id: string): ChannelChild {
  const found = channels.find(({ config }) => config.id === id)
  if (found) return found
  const known = channels.map(({ config }) => config.id).join(', ')
  throw new GatewayError('CHANNEL_UNKNOWN', `"${id}" is not a channel. The gateway has: ${known}.`)
}

export const startChannel = (gateway: Gateway, id: string): Promise<void> =>
  gateway.change(() => channelIn(gateway, id).switchOn())

export const stopChannel = (gateway: Gateway, id: string): Promise<void> =>
  gateway.change(() => channelIn(gateway, id).switchOff())

/** Says `/cancel` in the chat, if there is anything to cancel, and returns whether there was. */
export async function cancel(gateway: Gateway, chat: Chat): Promise<boolean> {
  checkChat(gateway, chat)
  if (gateway.services.store.tables.inbox.isIdle(chat)) return false
  await post(gateway, chat, { text: '/cancel', asPrompt: true })
  return true
}
