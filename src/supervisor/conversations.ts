import { EventEmitter } from 'node:events'
import { messageOf } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { MINUTE } from '../base/time.js'
import type { Chat, NewMessage, Receipt } from '../chat/messages.js'
import { languageOf } from '../chat/phrases/index.js'
import type { TurnEvent } from '../chat/turn-events.js'
import { commandIn } from '../sessions/commands/table.js'
import { answersOfDefeat } from '../sessions/recovery.js'
import { type Finish, type Finished, repliesOf } from '../store/inbox.js'
import { ConversationChild, type ConversationParent } from './conversation-child.js'
import { whenThereIsRoom } from './room.js'
import type { Services } from './services.js'
import { SessionThreads } from './session-threads.js'
import { Slots } from './slots.js'

/** An actor without an agent session is only a cache, and is let go after this long. */
const SESSIONLESS_IDLE_MS = 10 * MINUTE

/** Leads each message to its conversation, and has an actor running for those that have work or an open session. */
export class Conversations implements ConversationParent {
  readonly services: Services
  readonly threads: SessionThreads
  /** Emits the outcome of each silent message, under its id. */
  readonly outcomes = new EventEmitter()
  readonly #children = new Map<number, ConversationChild>()
  /** The names of those that are not on their way out. */
  readonly #byName = new Map<string, ConversationChild>()
  readonly #slots: Slots
  readonly #log: Log
  readonly #sweeper: NodeJS.Timeout
  #open = false

  constructor(services: Services) {
    const { idleTimeoutMs } = services.config.gateway
    this.services = services
    this.#log = services.logs.of('supervisor')
    this.threads = new SessionThreads(services, {
      finish: (finish, sessionOpen) => this.#finish(finish, sessionOpen),
      requestSlot: (id) => {
        this.threads.rebalance()
        return this.#slots.request(id)
      },
      makeRoomOn: (host) => this.#slots.evictOneOf(services.cluster?.hosts.get(host)?.conversations ?? []),
      onConversationCrashed: (id, error) => this.#children.get(id)?.onCrashed(error),
      onCarrierLost: (carrier, cause) => {
        for (const id of carrier.conversations) this.#children.get(id)?.onThreadLost(carrier, cause)
      },
    })
    this.#slots = new Slots(() => services.config.gateway.maxConcurrentSessions, {
      idleSince: (id) => this.#idleSince(id),
      evict: (id) => this.#dismiss(id),
      grant: (id) => this.#children.get(id)?.tell({ type: 'slot-granted', conversation: id }),
    })
    this.#sweeper = setInterval(() => this.#closeIdle(), Math.min(MINUTE, Math.max(50, idleTimeoutMs / 4)))
  }

  get all(): ConversationChild[] {
    return [...this.#byName.values()]
  }

  /** Until this is called, messages are only stored. */
  open(): void {
    this.#open = true
    this.threads.rebalance(0)
    for (const id of this.services.store.tables.inbox.busyConversations()) this.#ensure(id)
  }

  async submit(message: NewMessage): Promise<Receipt> {
    const { config, store } = this.services
    const command = commandIn(message)
    const language = config.gateway.language === 'auto' ? languageOf(message.text) : config.gateway.language
    const isReady = (id: number): boolean => {
      const child = this.#children.get(id)
      return Boolean(child?.sessionOpen && !child.carrier?.outdated)
    }
    const admission = await store.transact(({ inbox }) => inbox.add({ message, command, language }, isReady))
    if (admission.duplicate) return admission

    const { conversation, started } = admission
    const child = this.#children.get(conversation)
    if (child) child.tell({ type: 'arrived', conversation, message: admission.message, started })
    else this.#ensure(conversation)
    return { seq: admission.message.seq, duplicate: false }
  }

  async addFiles(seq: number, fetched: Pick<NewMessage, 'files' | 'lostFiles'>): Promise<void> {
    const conversation = await this.services.store.transact(({ inbox }) => inbox.addFiles(seq, fetched))
    if (conversation) this.#wake(conversation)
  }

  /** Posts to a chat as the bot. */
  async post(chat: Chat, events: TurnEvent[]): Promise<void> {
    const body = { kind: 'unprompted' as const, events }
    const mark = await this.services.store.transact(({ bindings, outbox }) =>
      outbox.add(bindings.find(chat)?.conversation ?? bindings.bind(chat), chat, body),
    )
    this.services.switchboard.show({ type: 'reply', chat, reply: { ...body, ...mark, chat } })
  }

  /** For a message that just waits for its place: unlike one that arrives, it answers no question and joins no turn. */
  onQueued(id: number): void {
    this.#wake(id)
  }

  membersChanged(id: number): void {
    this.#children.get(id)?.tell({ type: 'members-changed', conversation: id })
  }

  async recall(id: number): Promise<void> {
    const child = this.#ensure(id)
    if (child?.state === 'running')
      await child.carrier?.thread.peer.remote.recall(id).finally(() => this.#slots.makeRoom())
  }

  /** Moves those that run with earlier settings to new threads, and says whether the settings have changed. */
  renew(): boolean {
    const outdated = this.threads.review()
    for (const { conversations } of outdated) for (const id of conversations) void this.#children.get(id)?.renew()
    return outdated.length > 0
  }

  async stop(graceMs: number): Promise<void> {
    this.#open = false
    clearInterval(this.#sweeper)
    this.threads.freeze()
    await Promise.all([...this.#children.values()].map((child) => child.stop(graceMs)))
    await this.threads.stop()
  }

  onReleased({ id }: ConversationChild): void {
    this.#slots.release(id)
    this.services.cluster?.release(id)
    this.threads.rebalance()
  }

  onRetired(child: ConversationChild, gaveUp: boolean): void {
    this.#children.delete(child.id)
    this.#unname(child)
    if (gaveUp) this.#giveUp(child)
    else this.#wake(child.id)
  }

  #ensure(id: number): ConversationChild | undefined {
    if (!this.#open || this.#children.has(id)) return this.#children.get(id)
    const name = `session/${this.services.store.tables.bindings.openerOf(id)}`
    const child = new ConversationChild(this, id, this.#byName.has(name) ? `${name}#${id}` : name)
    this.#children.set(id, child)
    this.#byName.set(child.name, child)
    return child
  }

  #wake(id: number): void {
    if (this.#open && !this.services.store.tables.inbox.isEmpty(id))
      this.#ensure(id)?.tell({ type: 'wake', conversation: id })
  }

  #dismiss(id: number): void {
    const child = this.#children.get(id)
    if (child) this.#unname(child)
    this.#slots.expect(id)
    void child?.stop()
  }

  #unname(child: ConversationChild): void {
    if (this.#byName.get(child.name) === child) this.#byName.delete(child.name)
  }

  async #finish(finish: Finish, sessionOpen: boolean): Promise<Finished> {
    const { store } = this.services
    const { conversation } = finish
    const finished = await whenThereIsRoom(
      () => store.transact(({ inbox }) => inbox.finish(finish), Boolean(finish.move)),
      this.#log,
      () => this.#open,
    )
    for (const { id, silent } of finish.answer.to) if (silent) this.outcomes.emit(id, finish.answer.outcome)
    const child = this.#children.get(conversation)
    if (child?.state === 'running') Object.assign(child, { sessionOpen, lastUsedAt: Date.now() })
    if (finished.movedTo !== undefined) {
      if (!finished.more && store.tables.bindings.chatsIn(conversation).length === 0) this.#dismiss(conversation)
      for (const id of [conversation, finished.movedTo]) this.membersChanged(id)
      this.#wake(finished.movedTo)
    }
    this.#slots.makeRoom()
    return finished
  }

  #idleSince(id: number): number | undefined {
    const child = this.#children.get(id)
    return child && this.services.store.tables.inbox.isEmpty(id) ? child.lastUsedAt : undefined
  }

  #closeIdle(): void {
    const { idleTimeoutMs } = this.services.config.gateway
    for (const { id, lastUsedAt } of this.#children.values()) {
      const limit = this.#slots.holds(id) ? idleTimeoutMs : Math.min(idleTimeoutMs, SESSIONLESS_IDLE_MS)
      if (Date.now() - lastUsedAt > limit && this.#idleSince(id) !== undefined) this.#dismiss(id)
    }
  }

  /** Its messages would only crash it again, so each is answered with that news. */
  #giveUp({ id, name }: ConversationChild): void {
    const { store, switchboard, logs } = this.services
    logs.of(name).error('The conversation keeps crashing. Its waiting messages are not run.')
    store
      .transact(({ inbox }) =>
        answersOfDefeat(inbox.leftovers(id), inbox.queue(id, -1)).flatMap((finish) =>
          repliesOf(finish, inbox.finish({ ...finish, conversation: id })),
        ),
      )
      .then((replies) => {
        for (const reply of replies) switchboard.show({ type: 'reply', chat: reply.chat, reply })
      })
      .catch((error) => logs.of(name).error(messageOf(error)))
  }
}
