// What the dashboard's screens show.
import { GatewayError } from '../../base/errors.js'
import { excerpt } from '../../base/text.js'
import { admittedTo } from '../../channels/messaging/access.js'
import type { Admitted } from '../../channels/messaging/roles.js'
import { isMessaging } from '../../channels/registry.js'
import type { Chat } from '../../chat/messages.js'
import type { Metrics } from '../../chat/reports.js'
import type { Question } from '../../chat/turn-events.js'
import { toDataUrl } from '../../media/data-url.js'
import type { Period, RecentChat, StuckSend } from '../../store/activity.js'
import type { ChatHistory } from '../../store/history.js'
import { remoteStore } from '../../store/remote.js'
import type { ChannelChild } from '../channel-child.js'
import { describe } from '../chat-details.js'
import type { Gateway } from '../gateway.js'
import type { LoginState } from '../login-desk.js'
import type { ActorStatus } from '../status.js'

const MAX_ROWS = 100
const MAX_QUEUED_SHOWN = 10

export interface ChannelView extends ActorStatus {
  id: string
  type: string
  canLogIn: boolean
  /** The `content` of a QR code is its picture, as a data URL. */
  login?: LoginState
  /** Set for a messaging channel. */
  people?: Admitted[]
}

export interface ConversationView extends RecentChat {
  /** The first of the messages without an answer, from the one that is being worked on. */
  queue: { seq: number; text: string }[]
  /** Set for the chat whose turn is running. */
  running: boolean
  question?: Question
}

async function drawn(login: LoginState | undefined): Promise<LoginState | undefined> {
  if (login?.type !== 'qr') return login
  const { renderSVG } = await import('uqr')
  const picture = Buffer.from(renderSVG(login.content, { border: 3, pixelSize: 1 }))
  return { type: 'qr', content: toDataUrl('image/svg+xml', picture.toString('base64')) }
}

export async function channels(gateway: Gateway): Promise<{ channels: ChannelView[]; stuck: StuckSend[] }> {
  const { call, tables } = gateway.services.store
  const view = async (channel: ChannelChild): Promise<ChannelView> => {
    const { config, reported, login } = channel
    return {
      ...(await channel.status()),
      id: config.id,
      type: config.type,
      canLogIn: reported?.canLogIn ?? false,
      login: await drawn(login.state),
      people: isMessaging(config) ? await admittedTo(remoteStore(call), config) : undefined,
    }
  }
  return { channels: await Promise.all(gateway.channels.map(view)), stuck: tables.activity.stuckSends(MAX_ROWS) }
}

export function conversations(gateway: Gateway): Promise<ConversationView[]> {
  const { activity, inbox } = gateway.services.store.tables
  const children = new Map(gateway.conversations.all.map((child) => [child.id, child]))
  const view = async (recent: RecentChat): Promise<ConversationView> => {
    if (recent.unanswered === 0) return { ...recent, queue: [], running: false }
    const { chat, question } = await describe(children.get(recent.conversation))
    const running = chat === recent.chat
    const queue = inbox
      .queue(recent.conversation, MAX_QUEUED_SHOWN)
      .map(({ seq, text, files }) => ({ seq, text: excerpt(text || (files?.[0]?.name ?? ''), 120) }))
    return { ...recent, queue, running, question: running ? question : undefined }
  }
  return Promise.all(activity.recentChats(MAX_ROWS).map(view))
}

export function transcript({ services }: Gateway, chat: Chat): ChatHistory {
  const { bindings, history } = services.store.tables
  const binding = bindings.find(chat)
  if (!binding) throw new GatewayError('CHAT_UNKNOWN', `Nothing has been said in "${chat}".`)
  return history.of(chat, binding.conversation)
}

export const usage = ({ services }: Gateway, since: number, periodMs: number): Period[] =>
  services.store.tables.activity.periods(since, periodMs)

export async function metrics(gateway: Gateway): Promise<Metrics> {
  const status = await gateway.status()
  return { ...status, turns: gateway.services.store.tables.activity.turnsByOutcome(Date.parse(status.startedAt)) }
}
