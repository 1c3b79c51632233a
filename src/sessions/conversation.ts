import { Mailbox, type Reply } from '../actors/mailbox.js'
import { addresseesOf, type StoredMessage } from '../chat/messages.js'
import type { ToolCall } from '../chat/turn-events.js'
import type { Action } from '../policy/rules.js'
import type { AgentEvent } from '../protocols/agent.js'
import type { Member } from '../store/bindings.js'
import type { Dossier } from '../store/dossier.js'
import { BetweenTurns } from './between-turns.js'
import { chatTools } from './chat-tools.js'
import { isCollected, isCollecting } from './commands/collecting-commands.js'
import { CommandWork, resultOf, runCommand } from './commands/command-work.js'
import type { ConversationView } from './commands/context.js'
import type { ConversationDetails, ConversationState } from './contract.js'
import { OutgoingFiles } from './outgoing-files.js'
import { Permissions } from './permissions.js'
import { lateness, QueueHead } from './queue-head.js'
import { answerToCutTurn } from './recovery.js'
import { SessionKeeper } from './session-keeper.js'
import type { Surroundings } from './surroundings.js'
import { Turn, type TurnOrder } from './turn.js'
import { Voice } from './voice.js'
import type { Work, WorkResult } from './work.js'

/** Each is a message to the chat. Counted from the start of one turn to that of the next. */
const MAX_AGENT_NOTICES = 100

export type ConversationMessage =
  | { type: 'start'; dossier: Dossier }
  | { type: 'arrived'; message: StoredMessage; started: boolean }
  | { type: 'wake' }
  | { type: 'members-changed' }
  | { type: 'work-ended'; result: WorkResult }
  | { type: 'channel-restarted'; channelId: string }
  | { type: 'recall'; reply: Reply<void> }
  | { type: 'stop'; graceMs: number; reply: Reply<void> }

/**
 * One queue in front of one agent session. The queue itself is in the store; this actor takes its head, and takes no
 * other until that has been answered. There is one `work` at most, so there is one turn at most.
 */
export class Conversation implements ConversationView {
  readonly mailbox: Mailbox<ConversationMessage>
  readonly around: Surroundings
  readonly keeper: SessionKeeper
  readonly outgoing: OutgoingFiles
  work: Work | undefined
  listed: string[] | undefined
  readonly #voice: Voice
  readonly #permissions: Permissions
  readonly #betweenTurns: BetweenTurns
  readonly #queue: QueueHead
  /** Messages up to these were found in the store, so word of their arrival is stale. */
  readonly #found = { atStart: 0, inQueue: 0 }
  /** Those who know that they wait behind the running turn. */
  readonly #toldOfWait = new Set<string>()
  #members: Member[] = []
  #agentNotices = 0
  #stopping: { grace: NodeJS.Timeout; reply: Reply<void> } | undefined

  constructor(around: Surroundings, dossier: Dossier, onCrash: (error: unknown) => void) {
    this.around = around
    this.#voice = new Voice(around)
    this.keeper = new SessionKeeper(around, {
      judge: (call, fallback) => this.judge(call, fallback),
      tools: () => chatTools(this, this.#voice),
      onEvent: (event) => this.#onAgentEvent(event),
      onNews: (line) => this.work?.messages[0] && this.#voice.notice(this.work.messages[0], line),
    })
    this.#permissions = new Permissions(around, this.keeper)
    this.outgoing = new OutgoingFiles(around, this.keeper, (call) =>
      this.#permissions.judgeThere(call, this.work?.messages[0]?.sender),
    )
    this.#betweenTurns = new BetweenTurns(this.#voice, this.#permissions, this.outgoing)
    this.#queue = new QueueHead(around, this.#voice, () => this.mailbox.tell({ type: 'wake' }))
    this.mailbox = new Mailbox((message) => this.#receive(message), onCrash)
    this.mailbox.tell({ type: 'start', dossier })
  }

  get turn(): Turn | undefined {
    return this.work instanceof Turn ? this.work : undefined
  }

  get held(): StoredMessage[] {
    return this.#queue.held
  }

  get state(): ConversationState {
    return {
      mailbox: this.mailbox.depth,
      activity: !this.work ? 'idle' : this.turn?.questions.open ? 'asking' : 'busy',
    }
  }

  get details(): ConversationDetails {
    const { keeper, turn, work } = this
    return { session: keeper.current?.details, question: turn?.questions.open, chat: work?.messages[0]?.chat }
  }

  async waiting(): Promise<StoredMessage[]> {
    const running = new Set(this.work?.messages.map(({ seq }) => seq))
    return (await this.around.store.inbox.queue(this.around.conversation, -1)).filter(({ seq }) => !running.has(seq))
  }

  judge(call: ToolCall, fallback?: Action): Action {
    return this.#permissions.judge(call, this.work?.messages[0]?.sender, fallback)
  }

  async drop(messages: StoredMessage[], note: string): Promise<void> {
    await this.#answer(messages, { type: 'answered', outcome: 'cancelled', events: [], note })
    this.#queue.release()
    this.mailbox.tell({ type: 'wake' })
  }

  /** Lets go of everything. A turn that is still running is left for the next start to report as cut. */
  dispose(): Promise<void> {
    this.mailbox.close()
    clearTimeout(this.#stopping?.grace)
    this.#queue.release()
    this.work?.interrupt()
    this.#betweenTurns.flush()
    return this.keeper.close()
  }

  #receive(message: ConversationMessage): void | Promise<void> {
    switch (message.type) {
      case 'start':
        return this.#start(message.dossier)
      case 'arrived':
        return this.#onArrived(message.message, message.started)
      case 'wake':
        return this.#advance()
      case 'work-ended':
        return this.#onWorkEnded(message.result)
      case 'members-changed':
        return this.#loadMembers()
      case 'channel-restarted':
        return this.turn?.output.replayTo(message.channelId)
      case 'recall':
        return message.reply(this.#recall())
      case 'stop':
        this.#stopping = { reply: message.reply, grace: setTimeout(() => this.work?.interrupt(), message.graceMs) }
        if (!this.work) message.reply()
        else if (!this.turn?.isPrompting) this.work.interrupt()
    }
  }

  async #start(dossier: Dossier): Promise<void> {
    const { leftovers, head, undelivered, members } = dossier
    this.keeper.resume(dossier)
    await this.#permissions.resume(dossier)
    this.#members = members
    this.#found.atStart = leftovers.latestSeq
    // The actor before this one may have died between storing a reply and passing it on.
    for (const reply of undelivered) this.#voice.pass(reply)

    const cut = answerToCutTurn(leftovers)
    if (cut) await this.#voice.finish(cut, false)
    // After a cut, a `/cancel` that was left over was meant for that turn, and must not find the next.
    else await this.#advance(head)
    for (const message of leftovers.urgent) await this.#answer([message], await runCommand(this, message))
    if (cut) await this.#advance()
  }

  async #onArrived(arrived: StoredMessage, started: boolean): Promise<void> {
    const message = this.turn ? await this.turn.questions.markIfEarly(arrived) : arrived
    if (message.command?.urgent) {
      if (message.seq > this.#found.atStart) await this.#answer([message], await runCommand(this, message))
      return
    }
    if (message.seq <= this.#found.inQueue) return
    if (this.#stopping && !this.work) return
    const runsNow = started && !isCollected(this.keeper.choices, message)
    if (!this.work)
      return runsNow ? this.#startTurn({ messages: [message], prompt: [message], started }) : this.#advance()

    const { turn } = this
    if (!turn) return
    const verdict = turn.questions.take(message)
    if (verdict) return void (await this.#answer([message], resultOf(verdict)))
    const ahead = await this.around.store.inbox.ahead(this.around.conversation, message.seq)
    const isNext = ahead === turn.messages.length
    if (isNext && !isCollected(this.keeper.choices, message) && (await turn.steer(message))) return
    // A person is told once for each turn that they wait behind; a program, for each message.
    const person = `${message.chat} ${message.sender.id}`
    if (ahead === 0 || (message.pacing && this.#toldOfWait.has(person))) return
    this.#toldOfWait.add(person)
    this.#voice.notice(message, (say) => say.waiting.queued(ahead))
  }

  async #loadMembers(): Promise<void> {
    this.#members = await this.around.store.bindings.membersOf(this.around.conversation)
    this.turn?.output.showTo(this.#members)
  }

  async #advance(knownHead?: StoredMessage[]): Promise<void> {
    if (this.work || this.#stopping) return
    const next = await this.#queue.next((message) => isCollecting(this.keeper.choices, message), knownHead)
    const [first] = next
    if (!first) return
    this.#found.inQueue = Math.max(this.#found.inQueue, ...next.map(({ seq }) => seq))
    if (first.command || isCollected(this.keeper.choices, first)) {
      this.work = new CommandWork(this, first, this.#report)
      return
    }
    if (first.scheduledAt && !first.announced) await this.#voice.announce(first)
    const lateMs = lateness(first, this.around.settings.gatewayStartedAt)
    if (lateMs) this.#voice.notice(first, (say) => say.waiting.late(lateMs))
    this.#startTurn({ messages: next, prompt: next, started: false })
  }

  #startTurn(order: TurnOrder): void {
    this.#agentNotices = 0
    if (this.#toldOfWait.size > 0) this.#toldOfWait.clear()
    this.#betweenTurns.flush()
    this.#betweenTurns.listener = order.messages[0]
    const { around, keeper, outgoing } = this
    const turn = new Turn(
      { around, keeper, outgoing, permissions: this.#permissions, voice: this.#voice, report: this.#report },
      order,
    )
    turn.output.showTo(this.#members)
    this.work = turn
  }

  readonly #report = (result: WorkResult): void => this.mailbox.tell({ type: 'work-ended', result })

  async #onWorkEnded(result: WorkResult): Promise<void> {
    const messages = this.work?.messages ?? []
    this.work = undefined
    this.keeper.stopWaiting()
    if (result.type === 'rerun' && !this.#stopping)
      return this.#startTurn({ messages, prompt: result.prompt, started: false })
    if (result.type === 'abandoned')
      await this.around.store.inbox.putBack(
        this.around.conversation,
        messages.map(({ seq }) => seq),
      )
    const more = await this.#answer(messages, result)
    if (this.#stopping) this.#stopping.reply()
    else if (more) await this.#advance()
  }

  /** Returns whether anything else is waiting. */
  async #answer(messages: StoredMessage[], result: WorkResult): Promise<boolean> {
    const [first] = messages
    if (!first || result.type !== 'answered') return true
    const { outcome, events, note, turn, move } = result
    const answer = { kind: 'answer' as const, to: addresseesOf(messages), outcome, events, note }
    return (await this.#voice.finish({ chat: first.chat, answer, turn, move }, Boolean(this.keeper.ready))).more
  }

  async #recall(): Promise<void> {
    const past = await this.keeper.recall()
    if (past) await this.around.store.history.savePrologue(this.around.conversation, past)
  }

  #onAgentEvent(event: AgentEvent): void {
    const { turn } = this
    if (event.type === 'notice' && ++this.#agentNotices > MAX_AGENT_NOTICES) return
    if (turn?.isPrompting) turn.onEvent(event)
    else this.#betweenTurns.onEvent(event)
  }
}
