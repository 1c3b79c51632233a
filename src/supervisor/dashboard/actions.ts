// What the dashboard's buttons do.
import { randomUUID } from 'node:crypto'
import { GatewayError } from '../../base/errors.js'
import { type Chat, channelOf } from '../../chat/messages.js'
import type { ChannelChild } from '../channel-child.js'
import type { Gateway } from '../gateway.js'
import { checkChat, OPERATOR } from '../posting.js'

function channelWith({ channels }: Gateway, id: string): ChannelChild {
  const channel = channels.find(({ config }) => config.id === id)
  if (!channel) throw new GatewayError('CHANNEL_UNKNOWN', `There is no channel "${id}".`)
  return channel
}

/** The chat sees what comes of the command, but not the command. */
async function command(gateway: Gateway, chat: Chat, text: string): Promise<void> {
  checkChat(gateway, chat)
  const id = randomUUID()
  await gateway.conversations.submit({ chat, id, key: id, sender: OPERATOR, text, silent: true })
}

export const cancelTurn = (gateway: Gateway, chat: Chat): Promise<void> => command(gateway, chat, '/cancel')

export const answerQuestion = (gateway: Gateway, chat: Chat, questionId: string, optionId: string): Promise<void> =>
  command(gateway, chat, `/approve ${questionId} ${optionId}`)

export async function retrySends(gateway: Gateway, chat: Chat): Promise<void> {
  const channel = channelWith(gateway, channelOf(chat))
  if (!(await channel.retrySends(chat)))
    throw new GatewayError('CHANNEL_OFFLINE', `${channel.name} is not online. Try again when it is.`)
}

export async function logIn(gateway: Gateway, channelId: string): Promise<void> {
  const channel = channelWith(gateway, channelId)
  if (!channel.reported?.canLogIn)
    throw new GatewayError('NO_LOGIN', `Channel "${channelId}" has no login: its credentials are in the config.`)
  await channel.stop()
  channel.login.leaveToDashboard()
  await channel.start({ login: true })
}

export const giveDigits = (gateway: Gateway, channelId: string, digits: string): void =>
  channelWith(gateway, channelId).login.giveDigits(digits.normalize('NFKC').trim())
