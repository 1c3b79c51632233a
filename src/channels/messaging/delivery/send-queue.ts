import { existsSync } from 'node:fs'
import { messageOf } from '../../../base/errors.js'
import type { Send, SendState } from '../../../store/ledger.js'
import type { OutgoingMessage, Sent } from '../connector.js'
import { failureOf, needsAPerson } from '../failures.js'
import type { Allowance } from './allowance.js'
import { Backlog } from './backlog.js'
import type { Route } from './route.js'
import { afterFailure } from './send-policy.js'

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
  readonly #backlog: Backlog
  #attempts = 0
  #pumping: Promise<void> | undefined
  #inFlight: Promise<unknown> | undefined
  #sending: Send | undefined
  #parkTimer: NodeJS.Timeout | undefined

  constructor(route: Route, allowance: Allowance, unsent: Send[], listener: QueueListener) {
    this.#route = route
    this.#allowance = allowance
    this.#backlog = new Backlog(unsent)
    this.#listener = listener
    // A crash may have taken the answer to the last attempt, and with it a wait that the platform asked for.
    if (!this.isClear) route.clock.blockUntil(Date.now() + this.#gapMs)
    this.retryParked()
  }

  get hasSpare(): boolean {
    return this.#allowance.hasSpare(this.#backlog.all.length)
  }

  get isEmpty(): boolean {
    return this.#backlog.all.length === 0
  }

  /** Nothing is waiting to go out next. */
  get isClear(): boolean {
    return !this.#backlog.next
  }

  /** The id of a question that the chat cannot have seen yet. */
  get unsentQuestion(): string | undefined {
    return this.#backlog.all.find((send) => send.kind === 'question' && send !== this.#sending)?.batch
  }

  /** Resolves when all that can be sent now has been. */
  async drained(): Promise<void> {
    await this.#pumping
  }

  add(sends: Send[]): void {
    this.#backlog.add(sends)
    this.#wake()
  }

  retryParked(): void {
    this.#backlog.unpark()
    this.#wake()
  }

  /** Drops what is left of a batch that is no longer needed, and returns that. */
  async withdraw(batch: string): Promise<Send[]> {
    await this.#inFlight
    const left = this.#backlog.batch(batch)
    await this.#settle(left, 'dropped')
    return left
  }

  #wake(): void {
    if (this.#pumping || !this.#next) return
    this.#pumping = this.#pump().catch(this.#route.line.fail)
  }

  get #next(): Send | undefined {
    const open = this.#route.line.online && this.#allowance.left > 0
    return open ? this.#backlog.next : undefined
  }

  async #pump(): Promise<void> {
    do {
      await this.#route.clock.untilSend(this.#gapMs)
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

  async #attempt(send: Send): Promise<void> {
    if (send.file && !existsSync(send.file.path)) this.#giveUpFile(send, send.file.name)
    // A file has no room for the line that says that the rest is held, so that goes in its place.
    const isHeld = Boolean(send.file) && this.#isLastForNow && this.#allowance.isBegun
    const outcome = await (isHeld ? this.#sayHeld(send) : this.#hand(send)).then(
      (sent) => ({ sent }),
      (error: unknown) => ({ error }),
    )
    this.#route.clock.noteSend()
    if ('error' in outcome) return this.#onFailure(send, outcome.error)

    this.#allowance.use()
    if (isHeld) return
    send.messageId = outcome.sent?.messageId
    await this.#settle([send], 'sent')
    const atFault = this.#backlog.noteSuccess()
    await this.#save(atFault)
    for (const other of atFault) if (other.state === 'undeliverable') this.#listener.onTrouble(other, 'givenUp')
  }

  /** It has expired while it waited. */
  #giveUpFile(send: Send, name: string): void {
    const line = this.#route.say.files.cannotSend(name)
    Object.assign(send, { file: undefined, text: line, plain: line, usePlain: true })
  }

  async #sayHeld({ key }: Send): Promise<Sent> {
    const { line, localId, say } = this.#route
    return line.connector.send(localId, { key: `${key}-0`, text: say.delivery.held, plain: true })
  }

  get #isLastForNow(): boolean {
    if (this.#allowance.left !== 1) return false
    return this.#listener.expectsMore() || this.#backlog.all.filter(({ state }) => state === 'pending').length > 1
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

  #outgoing({ key, text, plain, usePlain, buttons, replaces, liveKey }: Send): OutgoingMessage {
    const footer = this.#isLastForNow ? `\n\n${this.#route.say.delivery.held}` : ''
    return { key, text: (usePlain ? plain : text) + footer, plain: usePlain, buttons, replaces, liveKey }
  }

  async #onFailure(send: Send, error: unknown): Promise<void> {
    const { line, chat, clock } = this.#route
    const { settings, log } = line.context
    const failure = failureOf(error)
    if (needsAPerson(failure)) throw error
    if (failure.type !== 'rate-limited') this.#attempts++
    const next = afterFailure(send, failure, this.#attempts, settings.maxDeliveryAttempts)
    if (next.type === 'hold' || next.type === 'park') send.error = messageOf(error)
    log[next.type === 'park' ? 'warn' : 'info'](`A send failed. ${messageOf(error)}`, { chat, next: next.type })

    switch (next.type) {
      case 'wait':
        return failure.type === 'rate-limited' ? clock.obey(next.ms) : clock.blockUntil(Date.now() + next.ms)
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
    await this.#save(this.#backlog.park(send, refused))
    clearTimeout(this.#parkTimer)
    this.#parkTimer = setTimeout(() => this.retryParked(), this.#route.line.context.settings.deliveryParkTimeoutMs)
    if (send.parkings === 1) this.#listener.onTrouble(send, 'parked')
  }

  #settle(sends: Send[], state: SendState): Promise<void> {
    this.#backlog.setState(sends, state)
    return this.#save(sends)
  }

  async #save(sends: Send[]): Promise<void> {
    if (sends.length === 0) return
    this.#attempts = 0
    await this.#route.line.context.store.ledger.update(sends)
  }
}
