import { type Chat, TERMINAL } from '../chat/messages.js'
import type { ChannelConfig } from '../config/config.js'
import type { Past } from '../store/seats.js'
import type { ChannelChild } from './channel-child.js'
import type { Conversations } from './conversations.js'
import { gatewayStopping } from './restart-policy.js'

export interface SeatRequest {
  /** The client's own chat. */
  seat: Chat
  /** A chat or a conversation to join. Without one it gets a fresh conversation. */
  target?: Chat | number
  /** How many turns of the past it wants. */
  turns: number
}

export interface Seating {
  socket: string
  conversation: number
  /** The conversation's other chats. */
  others: Chat[]
  /** Absent if it still had its seat. All that is not in here reaches it through the socket. */
  past?: Past
}

/** Seats the clients `chat` and `acp` in conversations. Their channel is started for the first of them. */
export class Terminals {
  readonly #conversations: Conversations
  readonly #createChannel: (config: ChannelConfig) => ChannelChild
  #channel: ChannelChild | undefined
  #missedBefore = new Set<Chat>()
  #closed = false

  constructor(conversations: Conversations, createChannel: (config: ChannelConfig) => ChannelChild) {
    this.#conversations = conversations
    this.#createChannel = createChannel
  }

  get channels(): ChannelChild[] {
    return this.#channel ? [this.#channel] : []
  }

  async join({ seat, target, turns }: SeatRequest): Promise<Seating> {
    if (this.#closed) throw gatewayStopping()
    const { store, socketFolder } = this.#conversations.services
    this.#channel ??= this.#createChannel({ id: TERMINAL, type: TERMINAL, socketFolder })
    await this.#channel.start()
    this.#missedBefore.delete(seat)
    const seating = await store.transact(({ bindings, seats }) => {
      const kept = bindings.find(seat)?.conversation
      const conversation = kept ?? seats.take(seat, target)
      const others = bindings.chatsIn(conversation).filter((chat) => chat !== seat)
      return { conversation, others, past: kept ? undefined : seats.past(conversation, turns) }
    })
    this.#conversations.membersChanged(seating.conversation)
    return { ...seating, socket: this.#channel.reported?.local?.socket ?? '' }
  }

  async leave(seat: Chat): Promise<void> {
    const conversation = await this.#conversations.services.store.transact(({ seats }) => seats.remove(seat))
    if (conversation) this.#conversations.membersChanged(conversation)
  }

  /** Removes the seats whose clients were missing at the last sweep too, so that one that is reconnecting keeps its own. */
  async sweep(): Promise<void> {
    const present = new Set(this.#channel?.reported?.local?.chats)
    const missing = this.#conversations.services.store.tables.seats.idle(TERMINAL).filter((seat) => !present.has(seat))
    const vanished = missing.filter((seat) => this.#missedBefore.has(seat))
    this.#missedBefore = new Set(missing)
    await Promise.all(vanished.map((seat) => this.leave(seat)))
  }

  /** From now on the channel is not started. */
  close(): void {
    this.#closed = true
  }
}
