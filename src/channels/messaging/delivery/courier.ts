import { Mailbox, type Reply as ReplyTo } from '../../../actors/mailbox.js'
import { originLine } from '../../../chat/describe.js'
import {
  type Answer,
  type Chat,
  type ChatOutput,
  localIdOf,
  type NewMessage,
  type Origin,
  type Reply,
} from '../../../chat/messages.js'
import { phrases } from '../../../chat/phrases/index.js'
import type { Answered, Question, TurnEvent } from '../../../chat/turn-events.js'
import type { Block } from '../../../markup/index.js'
import type { Entry, LedgerPage, Send, SendBody } from '../../../store/ledger.js'
import { Allowance } from './allowance.js'
import { closeButtons } from './close-buttons.js'
import { compose, composeQuestion, digestOf, textBlocks, withPrefix } from './compose.js'
import type { PaceClock } from './pace-clock.js'
import { Presence } from './presence.js'
import type { Line, Route } from './route.js'
import { SendQueue } from './send-queue.js'
import { freshMark, type Item, type TurnMark, TurnScript } from './turn-script.js'

type Trouble = 'parked' | 'givenUp' | 'queueFull'

export type CourierMessage =
  | ChatOutput
  | { type: 'start' }
  /** The chat's user has written. */
  | { type: 'heard'; message: NewMessage }
  | { type: 'trouble'; trouble: Trouble }
  | { type: 'online' }
  /** The operator wants all that failed to be tried again. */
  | { type: 'retry' }
  | { type: 'tick' }
  | { type: 'drain'; reply: ReplyTo<void> }

const NOTHING_EXTRA = { thoughts: false, tools: false }

/** The actor that turns one chat's output into entries of the ledger, which its queue then sends. */
export class Courier {
  readonly mailbox: Mailbox<CourierMessage>
  readonly #route: Route
  #allowance!: Allowance
  #queue!: SendQueue
  /** Of the running turn, or of the one that was running before a restart. */
  #mark: TurnMark | undefined
  #turn: { script: TurnScript; presence: Presence; quiet: boolean } | undefined
  #tickWaits = false

  constructor(line: Line, chat: Chat, clock: PaceClock) {
    this.#route = { line, chat, localId: localIdOf(chat), inGroup: false, say: phrases.en, clock }
    this.mailbox = new Mailbox((message) => this.#receive(message), line.fail)
    this.mailbox.tell({ type: 'start' })
  }

  get isIdle(): boolean {
    return !this.#turn && this.mailbox.depth === 0 && this.#queue?.isEmpty
  }

  get unsentQuestion(): string | undefined {
    return this.#queue?.unsentQuestion
  }

  #receive(message: CourierMessage): void | Promise<void> {
    switch (message.type) {
      case 'start':
        return this.#start()
      case 'heard':
        this.#route.inGroup = message.message.inGroup ?? false
        this.#allowance.renew(message.message.sentAt ?? Date.now())
        return this.#queue.retryParked()
      case 'online':
        return this.#queue.retryParked()
      case 'retry':
        return this.#retry()
      case 'trouble':
        return this.#onTrouble(message.trouble)
      case 'turn-started':
        return this.#onTurnStarted(message)
      case 'events':
        return this.#onEvents(message.events)
      case 'reply':
        return this.#onReply(message.reply)
      case 'tick':
        return this.#onTick()
      case 'drain':
        return message.reply(this.#queue.drained())
    }
  }

  async #start(): Promise<void> {
    const route = this.#route
    const { context, connector } = route.line
    const { unsent, mark, lastMessage, sentSinceThen } = (await context.store.ledger.pageOf(
      route.chat,
    )) as LedgerPage<TurnMark>
    route.inGroup = lastMessage?.inGroup ?? false
    route.say = phrases[lastMessage?.language ?? 'en']
    this.#mark = mark
    this.#allowance = new Allowance(
      connector.capabilities.sendBudget,
      lastMessage?.sentAt ?? lastMessage?.receivedAt ?? 0,
      sentSinceThen,
    )
    this.#queue = new SendQueue(route, this.#allowance, unsent, {
      expectsMore: () => Boolean(this.#turn),
      onTrouble: ({ kind }, trouble) => {
        if (kind !== 'notice' && context.settings.notifyFailures) this.mailbox.tell({ type: 'trouble', trouble })
      },
    })
  }

  #onTrouble(trouble: Trouble): Promise<void> {
    // Progress is dropped if it fails, so the line about a parked reply never waits behind it to arrive out of date.
    return this.#post(trouble === 'parked' ? 'progress' : 'notice', textBlocks(this.#route.say.delivery[trouble]))
  }

  async #retry(): Promise<void> {
    this.#queue.add(await this.#route.line.context.store.ledger.revive(this.#route.chat))
    this.#queue.retryParked()
  }

  async #onTurnStarted({ turn, show, language, from }: Extract<ChatOutput, { type: 'turn-started' }>): Promise<void> {
    this.#turn?.presence.end()
    this.#route.say = phrases[language]
    if (this.#mark?.turn !== turn) this.#mark = freshMark(turn, show)
    const script = new TurnScript(this.#mark, this.#route.say)
    this.#turn = { script, presence: new Presence(this.#route, script, this.#tick), quiet: this.#digests(from) }
    if (!from || this.#turn.quiet) return
    script.addOnce('prompt', textBlocks(originLine(from)))
    await this.#post('notice', script.takeAll(), { mark: script.mark })
  }

  async #onEvents(events: TurnEvent[]): Promise<void> {
    if (!this.#turn) return
    const { script, presence, quiet } = this.#turn
    for (const event of events) {
      if (!quiet) script.add(event)
      if (event.type === 'question' || event.type === 'answered') presence.setTyping(event.type === 'answered')
      if (event.type === 'question') await this.#ask(script, event.question)
      if (event.type === 'answered') await this.#closeQuestion(script.mark, event)
    }
  }

  async #ask(script: TurnScript, question: Question): Promise<void> {
    const { mark } = script
    if (mark.done.includes(question.id)) return
    const before = await this.#composeAnswer(mark, () => script.takeAll())
    mark.done.push(question.id)
    mark.asking = question.id
    await this.#enterOfTurn(mark, { sends: [...before, ...(await composeQuestion(this.#route, question))], mark })
  }

  async #closeQuestion(
    mark: TurnMark,
    { questionId, verdict, in: answeredIn }: Pick<Answered, 'questionId' | 'verdict' | 'in'>,
  ): Promise<void> {
    if (mark.asking !== questionId) return
    const { line, chat, say } = this.#route
    mark.asking = undefined
    this.#turn?.presence.noteShown()
    const [unsent] = await this.#queue.withdraw(questionId)
    // The live message that it was to replace is still there.
    if (unsent?.liveKey) mark.live = { key: unsent.liveKey, handle: unsent.replaces }
    const sent = await line.context.store.ledger.lastOf(chat, questionId)
    // The chat that answered is told by the answer to its message, and one with buttons by the edit below.
    const tell = answeredIn
      ? answeredIn !== chat && sent?.state === 'sent' && !sent.buttons && this.#allowance.left > 1
      : verdict !== say.approval.withdrawn
    await this.#post('notice', textBlocks(tell ? verdict : undefined), { mark })
    if (sent) closeButtons(this.#route, sent, verdict)
  }

  async #onReply(reply: Reply): Promise<void> {
    if (reply.kind === 'notice') return this.#post('notice', textBlocks(reply.note), { reply: reply.seq })
    if (reply.kind === 'unprompted' && reply.copy && !this.#queue.hasSpare)
      return this.#enter({ sends: [], reply: reply.seq })
    const ofTurn = reply.kind === 'answer' && reply.to[0]?.seq === this.#mark?.turn
    const mark = ofTurn ? (this.#mark as TurnMark) : freshMark(0, NOTHING_EXTRA)
    if (ofTurn) await this.#endTurn(mark)

    const from = reply.kind === 'answer' ? reply.from : undefined
    if (reply.kind === 'answer' && this.#digests(from)) {
      return this.#post('notice', textBlocks(this.#queue.hasSpare ? digestOf(reply) : undefined), {
        reply: reply.seq,
        mark: null,
      })
    }

    // From the stored answer, as that is all there is after a restart.
    const script = new TurnScript(mark, this.#route.say)
    script.addOnce('prompt', textBlocks(from && originLine(from)))
    for (const event of reply.events) script.add(event)
    const note = textBlocks(reply.kind === 'answer' ? this.#noteOf(reply) : undefined)
    const sends = await this.#composeAnswer(mark, () => script.takeAll(), note)
    if (mark.live && sends.every(({ file }) => file))
      sends.push(...(await compose(this.#route, 'notice', textBlocks(this.#route.say.delivery.done))))
    await this.#enterOfTurn(mark, { sends, reply: reply.seq, mark: ofTurn ? null : undefined })
  }

  /** Where sends are few, other chats' turns get one short message each, and only out of what can be spared. */
  #digests(from: Origin | undefined): boolean {
    return Boolean(from && this.#route.line.connector.capabilities.sendBudget)
  }

  #noteOf({ note, outcome, to }: Answer): string | undefined {
    const muted = outcome === 'failed' && !this.#route.line.context.settings.notifyFailures
    return muted || to.every(({ silent }) => silent) ? undefined : note
  }

  async #endTurn(mark: TurnMark): Promise<void> {
    this.#turn?.presence.end()
    this.#turn = undefined
    this.#mark = undefined
    if (mark.asking)
      await this.#closeQuestion(mark, { questionId: mark.asking, verdict: this.#route.say.approval.withdrawn })
  }

  readonly #tick = (): void => {
    if (this.#tickWaits) return
    this.#tickWaits = true
    this.mailbox.tell({ type: 'tick' })
  }

  async #onTick(): Promise<void> {
    this.#tickWaits = false
    const { line } = this.#route
    if (!this.#turn || this.#turn.quiet || this.#mark?.asking || !line.online || !this.#queue.isClear) return
    const { script, presence } = this.#turn
    const { mark } = script
    if (line.connector.capabilities.live) {
      if (await presence.showLive()) await this.#enter({ sends: [], mark })
      return
    }
    if (!this.#queue.hasSpare) return
    const sends = presence.paragraphsAreDue ? await this.#composeAnswer(mark, () => script.takeFinished()) : []
    if (sends.length === 0) sends.push(...(await compose(this.#route, 'progress', textBlocks(presence.dueProgress))))
    if (sends.length === 0) return
    presence.noteShown()
    await this.#enter({ sends, mark })
  }

  #composeAnswer(mark: TurnMark, take: () => Item[], after: Block[] = []): Promise<SendBody[]> {
    const prefix = mark.text === 0 ? this.#route.line.context.settings.aiPrefix : ''
    return compose(this.#route, 'answer', [...withPrefix(prefix, take()), ...after])
  }

  async #post(kind: SendBody['kind'], blocks: Item[], entry: Omit<Entry, 'sends'> = {}): Promise<void> {
    await this.#enter({ ...entry, sends: await compose(this.#route, kind, blocks) })
  }

  /** What a turn sends for good takes the place of its live message. */
  #enterOfTurn(mark: TurnMark, entry: Entry): Promise<void> {
    const first = entry.sends.find(({ file }) => !file)
    if (first && mark.live) Object.assign(first, { liveKey: mark.live.key, replaces: mark.live.handle })
    mark.live = undefined
    return this.#enter(entry)
  }

  async #enter(entry: Entry): Promise<void> {
    const ids = await this.#route.line.context.store.ledger.add(this.#route.chat, entry)
    this.#queue.add(entry.sends.map((body, index): Send => ({ ...body, id: ids[index] as number, state: 'pending' })))
  }
}
