import { codeOf, messageOf } from '../base/errors.js'
import type { StoredMessage } from '../chat/messages.js'
import { type Phrases, phrases } from '../chat/phrases/index.js'
import type { Outcome, TurnEvent } from '../chat/turn-events.js'
import type { AgentEvent, AgentSession, TurnEnd, Usage } from '../protocols/agent.js'
import type { Permissions } from './permissions.js'
import { promptOf } from './prompt.js'
import { Questions } from './questions.js'
import type { SessionKeeper } from './session-keeper.js'
import { SILENCE_NOTICE_MS, SilenceWatch } from './silence-watch.js'
import type { Surroundings } from './surroundings.js'
import { TurnOutput } from './turn-output.js'
import type { Voice } from './voice.js'
import type { Work, WorkResult } from './work.js'

export interface TurnTools {
  around: Surroundings
  keeper: SessionKeeper
  permissions: Permissions
  voice: Voice
  report(result: WorkResult): void
}

export interface TurnOrder {
  messages: StoredMessage[]
  /** What the agent is given: the same messages, except on `/retry`. */
  prompt: StoredMessage[]
  /** The store has them as started already. */
  started: boolean
}

interface Ending {
  outcome: Outcome
  note?: string
}

/** One prompt and all that the agent does for it. It runs beside its conversation's mailbox, which stays free for `/cancel`. */
export class Turn implements Work {
  readonly messages: StoredMessage[]
  readonly output: TurnOutput
  readonly questions: Questions
  readonly startedAt = Date.now()
  readonly #tools: TurnTools
  readonly #prompt: StoredMessage[]
  readonly #first: StoredMessage
  readonly #say: Phrases
  #started: boolean
  /** Set while the agent has the prompt. */
  #session: AgentSession | undefined
  #silence: SilenceWatch | undefined
  /** Set once the agent has been asked to stop. */
  #stopping: { ending: Ending; grace: NodeJS.Timeout } | undefined
  #firstOutputAt: number | undefined
  #ended = false

  constructor(tools: TurnTools, { messages, prompt, started }: TurnOrder) {
    this.#tools = tools
    this.messages = messages
    this.#prompt = prompt
    this.#started = started
    this.#first = messages[0] as StoredMessage
    this.#say = phrases[this.#first.language]
    this.output = new TurnOutput(tools.around, messages, tools.keeper.show)
    this.questions = new Questions({
      sender: this.#first.sender,
      say: this.#say,
      timeoutMs: tools.around.settings.policy.approvalTimeoutMs,
      emit: (event) => {
        this.#silence?.sign()
        this.output.add(event)
      },
    })
    this.output.announce()
    this.#begin().catch((error) => this.#end(this.#failure(error)))
  }

  /** Whether the session's events belong to this turn. */
  get isPrompting(): boolean {
    return this.#session !== undefined
  }

  cancel(): void {
    this.#stop({ outcome: 'cancelled', note: this.#say.turn.cancelled })
  }

  interrupt(): void {
    if (this.#session) this.#tools.keeper.discard()
    this.#end(this.#stopping?.ending ?? (this.#started ? { outcome: 'cut', note: this.#say.turn.cut } : undefined))
  }

  onEvent(event: AgentEvent): void {
    this.#silence?.sign()
    switch (event.type) {
      case 'activity':
        return
      case 'notice':
        return this.#tools.voice.notice(this.#first, () => event.text)
      case 'permission':
        return this.#onPermission(event)
      case 'ask':
        return event.answer(undefined)
      case 'end':
        if (this.#stopping) this.#tools.keeper.settle()
        return this.#end(this.#stopping?.ending ?? this.#endingOf(event), event.usage)
      default:
        this.#firstOutputAt ??= Date.now()
        this.output.add(event)
        if (this.output.isFull) this.#stop({ outcome: 'truncated', note: this.#say.turn.tooLong })
    }
  }

  async #begin(): Promise<void> {
    const { keeper, around, voice } = this.#tools
    for (const { chat } of this.#prompt) keeper.admit(chat)
    const session = keeper.ready ?? (await keeper.open())
    const fresh = session.id !== keeper.storedId
    if (!this.#ended && (fresh || !this.#started)) {
      this.#started = true
      const seqs = this.messages.map(({ seq }) => seq)
      await around.store.inbox.start(around.conversation, seqs, fresh ? keeper.refTo(session.id) : undefined)
      keeper.storedId = session.id
    }
    if (this.#ended) return

    const { turnTimeoutMs } = around.settings
    this.#silence = new SilenceWatch(turnTimeoutMs, {
      excused: () => this.questions.open !== undefined,
      onLong: () => voice.notice(this.#first, (say) => say.waiting.silence(SILENCE_NOTICE_MS)),
      onTimeout: () => this.#stop(this.#failure(new Error(this.#say.turn.timedOut(turnTimeoutMs)))),
    })
    this.#session = session
    session.prompt(promptOf(this.#prompt, fresh))
  }

  #onPermission({ call, signal, answer }: Extract<AgentEvent, { type: 'permission' }>): void {
    // A request often repeats only a part of what the agent has said about the call.
    const whole = { ...this.output.transcript.tool(call.id), ...call }
    this.#tools.permissions
      .permit(whole, this.#first.sender, this.questions, this.#say, signal)
      .then(answer, () => answer(false))
  }

  #stop(ending: Ending): void {
    if (this.#stopping) return
    if (!this.#session) return this.#end(ending)
    this.#stopping = { ending, grace: setTimeout(() => this.interrupt(), this.#tools.around.settings.cancelGraceMs) }
    this.#session.cancel()
    this.questions.withdrawAll()
  }

  #endingOf({ outcome, error }: TurnEnd): Ending {
    if (outcome === 'failed') return this.#failure(error)
    if (outcome !== 'completed') return { outcome, note: this.#say.turn[outcome] }
    return this.output.transcript.events.some(saysSomething) ? { outcome } : { outcome, note: this.#say.turn.empty }
  }

  #failure(error: unknown): Ending {
    const { around, keeper } = this.#tools
    const { turn } = this.#say
    const cause = around.redactor.redact(messageOf(error))
    const remedy = codeOf(error) === 'AGENT_NEEDS_LOGIN' ? turn.needsLogin(keeper.agent.label) : turn.tryAgain
    const nodeAdvice = this.#firstOutputAt ? undefined : keeper.agent.nodeAdvice
    return { outcome: 'failed', note: [turn.failed(cause), nodeAdvice, remedy].filter(Boolean).join('\n') }
  }

  /** Without an ending, the agent has seen nothing and the messages go on waiting. */
  #end(ending: Ending | undefined, usage?: Usage): void {
    if (this.#ended) return
    this.#ended = true
    this.#session = undefined
    this.questions.withdrawAll()
    this.#silence?.stop()
    this.output.stop()
    clearTimeout(this.#stopping?.grace)
    if (!ending) return this.#tools.report({ type: 'abandoned' })

    const turn = { prompt: this.#prompt.map(({ seq }) => seq) }
    this.#tools.report({ type: 'answered', ...ending, events: this.output.transcript.events, turn })
    this.#tools.around.log.info('turn', {
      chat: this.#first.chat,
      outcome: ending.outcome,
      queueMs: this.startedAt - this.#first.receivedAt,
      firstOutputMs: this.#firstOutputAt && this.#firstOutputAt - this.startedAt,
      durationMs: Date.now() - this.startedAt,
      ...usage,
    })
  }
}

const saysSomething = (event: TurnEvent): boolean =>
  event.type === 'file' || (event.type === 'text' && /\S/.test(event.text))
