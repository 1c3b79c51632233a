import { type Deferred, deferred } from '../../../base/promises.js'
import { MINUTE, SECOND } from '../../../base/time.js'
import { type Chat, type ChatOutput, localIdOf } from '../../../chat/messages.js'
import type { Format } from '../../../markup/types.js'
import type { ChannelContext } from '../../contract.js'
import type { Connector } from '../connector.js'
import type { MessagingSettings } from '../settings.js'
import { Courier, type CourierMessage } from './courier.js'
import { OverallPace } from './overall-pace.js'
import { PaceClock } from './pace-clock.js'
import type { Line } from './route.js'

/** Room in each message for the line that says that the rest is held. */
const HELD_LINE_ROOM = 100
/** Platforms want a press answered within about three seconds. */
const PRESS_PATIENCE_MS = 2 * SECOND

/** Delivery to all chats of a channel. Each has a courier of its own, so none holds up another. */
export class Delivery implements Line {
  readonly context: ChannelContext<MessagingSettings>
  readonly connector: Connector
  readonly format: Format
  online = false
  readonly #pace: OverallPace
  readonly #broken: Deferred<never> = deferred()
  readonly #couriers = new Map<Chat, { courier: Courier; usedAt: number }>()
  readonly #clocks = new Map<string, PaceClock>()
  readonly #presses = new Map<number, (note: string | undefined) => void>()
  /** What is shown while older replies are being fetched, which it must not overtake. */
  #behind: ChatOutput[] | undefined = []

  constructor(context: ChannelContext<MessagingSettings>, connector: Connector) {
    const { markup, maxText, sendBudget, pace } = connector.capabilities
    this.context = context
    this.connector = connector
    this.#pace = new OverallPace(pace.overallPerSecond)
    this.format = {
      markup: context.settings.preserveMarkdown ? markup : 'plain',
      maxText: { ...maxText, length: maxText.length - (sendBudget ? HELD_LINE_ROOM : 0) },
    }
    this.broken.catch(() => {})
    setInterval(() => this.#forgetIdle(), MINUTE).unref()
  }

  /** Rejects when delivery cannot go on. */
  get broken(): Promise<never> {
    return this.#broken.promise
  }

  readonly fail = (error: unknown): void => this.#broken.reject(error)

  /** Takes up what was left undone before this start, and then what has been shown since. */
  async resume(shownSince: ChatOutput[]): Promise<void> {
    const { id, store, repliesBefore } = this.context
    for (const { key, until } of await store.ledger.waitsOn(id)) this.#clockOf(key).blockUntil(until)
    for (const chat of await store.ledger.chatsWithUnsent(id)) this.#courierOf(chat)
    for (const chat of await store.outbox.chatsWithPending(id)) {
      const older = (await store.outbox.pending(chat)).filter(({ seq }) => seq <= repliesBefore)
      for (const reply of older) this.tell(chat, { type: 'reply', chat, reply })
    }
    const outputs = [...shownSince, ...(this.#behind ?? [])]
    this.#behind = undefined
    for (const output of outputs) this.show(output)
  }

  show(output: ChatOutput): void {
    if (this.#behind) return void this.#behind.push(output)
    if (output.type === 'reply' && output.reply.kind === 'answer')
      this.#presses.get(output.reply.to[0]?.seq ?? 0)?.(output.reply.note)
    this.tell(output.chat, output)
  }

  tell(chat: Chat, message: CourierMessage): void {
    this.#courierOf(chat).mailbox.tell(message)
  }

  unsentQuestionIn(chat: Chat): string | undefined {
    return this.#couriers.get(chat)?.courier.unsentQuestion
  }

  /** The answer to a press is shown to whoever pressed, and not sent to the chat. */
  async answerToPress(seq: number): Promise<string | undefined> {
    const { promise, resolve } = deferred<string | undefined>()
    const timer = setTimeout(() => resolve(undefined), PRESS_PATIENCE_MS)
    this.#presses.set(seq, resolve)
    const note = await promise
    clearTimeout(timer)
    this.#presses.delete(seq)
    return note
  }

  setOnline(online: boolean): void {
    const returned = online && !this.online
    this.online = online
    if (returned) for (const { courier } of this.#couriers.values()) courier.mailbox.tell({ type: 'online' })
  }

  /** Resolves when all that can be sent now has been. */
  async drained(): Promise<void> {
    const couriers = [...this.#couriers.values()]
    await Promise.all(
      couriers.map(({ courier }) => courier.mailbox.ask<void>((reply) => ({ type: 'drain', reply }), MINUTE)),
    )
  }

  #courierOf(chat: Chat): Courier {
    const courier = this.#couriers.get(chat)?.courier ?? new Courier(this, chat, this.#clockOf(this.#paceKeyOf(chat)))
    this.#couriers.set(chat, { courier, usedAt: Date.now() })
    return courier
  }

  #paceKeyOf(chat: Chat): string {
    return this.connector.paceKeyOf?.(localIdOf(chat)) ?? localIdOf(chat)
  }

  #clockOf(key: string): PaceClock {
    const { id, store } = this.context
    const saveWait = (until: number): void => void store.ledger.addWait(id, { key, until }).catch(this.fail)
    const clock = this.#clocks.get(key) ?? new PaceClock(this.#pace, saveWait)
    this.#clocks.set(key, clock)
    return clock
  }

  #forgetIdle(): void {
    for (const [chat, { courier, usedAt }] of this.#couriers) {
      if (courier.isIdle && Date.now() - usedAt > 5 * MINUTE) this.#couriers.delete(chat)
    }
    const inUse = new Set([...this.#couriers.keys()].map((chat) => this.#paceKeyOf(chat)))
    for (const [key, clock] of this.#clocks) if (!inUse.has(key) && !clock.isBlocked) this.#clocks.delete(key)
  }
}
