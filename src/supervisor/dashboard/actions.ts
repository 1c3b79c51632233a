// What the dashboard's buttons do.
import { randomUUID } from 'node:crypto'
import { GatewayError } from '../../base/errors.js'
import { type Chat, channelOf } from '../../chat/messages.js'
import type { Gateway } from '../gateway.js'
import { checkChat, OPERATOR } from '../posting.js'
import { channelIn } from '../steering.js'

/** The chat sees what comes of the answer, but not the command that gives it. */
export async function answerQuestion(
  gateway: Gateway,
  chat: Chat,
  questionId: string,
  optionId: string,
): Promise<void> {
  checkChat(gateway, chat)
  const id = randomUUID()
  const text = `/approve ${questionId} ${optionId}`
  await gateway.conversations.submit({ chat, id, key: id, sender: OPERATOR, text, silent: true })
}

export async function retrySends(gateway: Gateway, chat: Chat): Promise<void> {
  const channel = channelIn(gateway, channelOf(chat))
  if (!(await channel.retrySends(chat)))
    throw new GatewayError('CHANNEL_OFFLINE', `${channel.name} is not online. Try again when it is.`)
}

export async function logIn(gateway: Gateway, channelId: string): Promise<void> {
  const channel = channelIn(gateway, channelId)
  if (!channel.reported?.canLogIn)
    throw new GatewayError('NO_LOGIN', `Channel "${channelId}" has no login: its credentials are in the config.`)
  await gateway.change(async () => {
    await channel.stop()
    channel.login.leaveToDashboard()
    await channel.start({ login: true })
  })
}

export const giveDigits = (gateway: Gateway, channelId: string, digits: string): void =>
  channelIn(gateway, channelId).login.giveDigits(digits.normalize('NFKC').trim())
