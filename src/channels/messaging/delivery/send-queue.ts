import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../../base/errors.js'
import type { Send, SendState } from '../../../store/ledger.js'
import type { OutgoingMessage, Sent } from '../connector.js'
import { failureOf, needsAPerson } from '../failures.js'
import type { Allowance } from './allowance.js'
import { blockUntil, type Route } from './route.js'
import { afterFailure } from './send-policy.js'

/** A send that has been refused this often while others went through is given up. */
const MAX_STRIKES = 3

interface QueueListener {
  /** Whether more sends are sure to follow those that are queued. */
  expectsMore(): boolean
  onTrouble(send: Send, trouble: 'parked' | 'givenUp'): void
}

/** Takes one chat's sends from the ledger to the platform: in order, paced, and with bounded retries. */
export class SendQueue {
  readonly #route: Route
  readonly #allowance: Allowance
  readonly #listener: QueueListener
  /** In order, parked ones included. */
  #sends: Send[]
  /** Parked, and not overtaken by a send that went through since; with whether the platform refused it. */
  readonly #failedLately = new Map<Send, boolean>()
  #attempts = 0
  #pumping: Promise<void> | undefined
  #inFlight: Promise<unknown> | undefined
  #sending: Send | undefined
  #parkTimer: NodeJS.Timeout | undefined

  constructor(route: Route, allowance: Allowance, unsent: Send[], listener: QueueListener) {
    this.#route = route
    this.#allowance = allowance
    this.#sends = unsent
    this.#listener = listener
    for (const { notBefore = 0 } of unsent) blockUntil(route.clock, notBefore)
    // A crash may have taken the answer to the last attempt, and with it a wait that the platform asked for.
    if (!this.isClear) blockUntil(route.clock, Date.now() + this.#gapMs)
    this.retryParked()
  }

  get hasSpare(): boolean {
    return this.#allowance.hasSpare(this.#sends.length)
  }

  get isEmpty(): boolean {
    return this.#sends.length === 0
  }

  /** Nothing is waiting to go out next. */
  get isClear(): boolean {
    return !this.#sends.some(({ state }) => state === 'pending')
  }

  /** The id of a question that the chat cannot have seen yet. */
  get unsentQuestion(): string | undefined {
    return this.#sends.find((send) => send.kind === 'question' && send !== this.#sending)?.batch
  }

  /** Resolves when all that can be sent now has been. */
  async drained(): Promise<void> {
    await this.#pumping
  }

  add(sends: Send[]): void {
    this.#sends.push(...sends)
    // If the platform is back, what was parked goes first.
    if (sends.some(({ kind }) => kind === 'answer')) this.#unpark([...this.#failedLately.keys()])
    this.#wake()
  }

  retryParked(): void {
    this.#unpark(this.#sends)
    this.#wake()
  }

  /** Drops what is left of a batch that is no longer needed. */
  async withdraw(batch: string): Promise<void> {
    await this.#inFlight
    await this.#settle(
      this.#sends.filter((send) => send.batch === batch),
      'dropped',
    )
  }

  #wake(): void {
    if (this.#pumping || !this.#next) return
    this.#pumping = this.#pump().catch(this.#route.line.fail)
  }

  get #next(): Send | undefined {
    const open = this.#route.line.online && this.#allowance.left > 0
    return open ? this.#sends.find(({ state }) => state === 'pending') : undefined
  }

  async #pump(): Promise<void> {
    do {
      await this.#awaitTurn()
      const send = this.#next
      const attempt = send && this.#attempt(send)
      this.#inFlight = attempt?.catch(() => {})
      this.#sending = send
      await attempt
      this.#sending = undefined
    } while (this.#next)
    this.#pumping = undefined
  }

  get #gapMs(): number {
    const { chatMs, groupMs } = this.#route.line.connector.capabilities.pace
    return this.#route.inGroup ? groupMs : chatMs
  }

  /** A wait may be asked for while we stand in line with other chats, and then we line up again. */
  async #awaitTurn(): Promise<void> {
    const { clock, line } = this.#route
    const waitMs = (): number => Math.max(clock.sentAt + this.#gapMs, clock.blockedUntil) - Date.now()
    do {
      while (waitMs() > 0) await sleep(waitMs())
      clock.sentAt = Date.now()
      await line.pace.take()
    } while (clock.blockedUntil > Date.now())
  }

  async #attempt(send: Send): Promise<void> {
    const outcome = await this.#hand(send).then(
      (sent) => ({ sent }),
      (error: unknown) => ({ error }),
    )
    this.#route.clock.sentAt = Date.now()
    if ('error' in outcome) return this.#onFailure(send, outcome.error)

    send.messageId = outcome.sent?.messageId
    this.#allowance.use()
    await this.#settle([send], 'sent')
    await this.#strikeOvertaken()
  }

  async #hand(send: Send): Promise<Sent> {
    const {
      line: { connector },
      localId,
    } = this.#route
    return send.file && connector.sendFile
      ? connector.sendFile(localId, { key: send.key, ...send.file })
      : connector.send(localId, this.#outgoing(send))
  }

  #outgoing({ key, text, plain, usePlain, buttons, replaces }: Send): OutgoingMessage {
    const more = this.#listener.expectsMore() || this.#sends.filter(({ state }) => state === 'pending').length > 1
    const isLastForNow = this.#allowance.left === 1 && more
    const footer = isLastForNow ? `\n\n${this.#route.say.delivery.held}` : ''
    return { key, text: (usePlain ? plain : text) + footer, plain: usePlain, buttons, replaces }
  }

  async #onFailure(send: Send, error: unknown): Promise<void> {
    const { line, chat } = this.#route
    const { settings, log } = line.context
    const failure = failureOf(error)
    if (needsAPerson(failure)) throw error
    if (failure.type !== 'rate-limited') this.#attempts++
    const next = afterFailure(send, failure, this.#attempts, settings.maxDeliveryAttempts)
    if (next.type === 'hold' || next.type === 'park') send.error = messageOf(error)
    log[next.type === 'park' ? 'warn' : 'info'](`A send failed. ${messageOf(error)}`, { chat, next: next.type })

    switch (next.type) {
      case 'wait':
        blockUntil(this.#route.clock, Date.now() + next.ms)
        if (failure.type !== 'rate-limited') return
        // So that a restart waits too.
        send.notBefore = this.#route.clock.blockedUntil
        return line.context.store.ledger.update([send])
      case 'use-plain':
        send.usePlain = true
        return
      case 'hold':
        return this.#allowance.hold()
      case 'drop':
        return this.#settle([send], 'dropped')
      case 'park':
        return this.#park(send, failure.type !== 'retry')
    }
  }

  async #park(send: Send, refused: boolean): Promise<void> {
    send.parkings = (send.parkings ?? 0) + 1
    this.#failedLately.set(send, refused)
    await this.#settle(this.#batchOf(send), 'parked')
    clearTimeout(this.#parkTimer)
    this.#parkTimer = setTimeout(() => this.retryParked(), this.#route.line.context.settings.deliveryParkTimeoutMs)
    if (send.parkings === 1) this.#listener.onTrouble(send, 'parked')
  }

  /** A success shows that the platform works, so what it refused is at fault itself. The rest of its reply goes on without it. */
  async #strikeOvertaken(): Promise<void> {
    for (const [send, refused] of this.#failedLately) {
      this.#failedLately.delete(send)
      if (send.state !== 'parked' || !refused) continue
      send.strikes = (send.strikes ?? 0) + 1
      await this.#settle([send], send.strikes < MAX_STRIKES ? 'parked' : 'undeliverable')
      if (send.strikes >= MAX_STRIKES) this.#listener.onTrouble(send, 'givenUp')
      for (const other of this.#batchOf(send)) if (other !== send) other.state = 'pending'
    }
  }

  #unpark(sends: Send[]): void {
    const batches = new Set(sends.map(({ batch }) => batch))
    for (const send of this.#sends) if (batches.has(send.batch)) send.state = 'pending'
  }

  #batchOf({ batch }: Send): Send[] {
    return this.#sends.filter((send) => send.batch === batch)
  }

  async #settle(sends: Send[], state: SendState): Promise<void> {
    if (sends.length === 0) return
    for (const send of sends) send.state = state
    this.#sends = this.#sends.filter((send) => send.state === 'pending' || send.state === 'parked')
    this.#attempts = 0
    await this.#route.line.context.store.ledger.update(sends)
  }
}
