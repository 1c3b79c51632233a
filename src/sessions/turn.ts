import { withDeadline } from '../base/promises.js'
import { SECOND } from '../base/time.js'
import type { StoredMessage } from '../chat/messages.js'
import { type Phrases, phrases } from '../chat/phrases/index.js'
import type { AgentOutput, ToolCall } from '../chat/turn-events.js'
import type { AgentEvent, AgentSession, Prompt, TurnEnd, Usage } from '../protocols/agent.js'
import { budgetWait, warnIfUncounted } from './budget.js'
import { hasFiles, withFilesReady } from './incoming-files.js'
import { isLink, type OutgoingFiles } from './outgoing-files.js'
import type { Permissions } from './permissions.js'
import { originOf, promptOf } from './prompt.js'
import { Questions } from './questions.js'
import type { SessionKeeper } from './session-keeper.js'
import { SILENCE_NOTICE_MS, SilenceWatch } from './silence-watch.js'
import type { Surroundings } from './surroundings.js'
import { TerminalTools } from './terminal-tools.js'
import { type Ending, endingOf, failureOf } from './turn-endings.js'
import { TurnOutput } from './turn-output.js'
import type { Line, Voice } from './voice.js'
import type { Work, WorkResult } from './work.js'

const STEER_DEADLINE_MS = 5 * SECOND

export interface TurnTools {
  around: Surroundings
  keeper: SessionKeeper
  permissions: Permissions
  outgoing: OutgoingFiles
  voice: Voice
  report(result: WorkResult): void
}

export interface TurnOrder {
  messages: StoredMessage[]
  /** What the agent is given: the same messages, unless they are a command such as `/retry`. */
  prompt: StoredMessage[]
  /** The store has them as started already. */
  started: boolean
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
  #terminalTools: TerminalTools
  readonly #started: boolean
  /** Set while the agent has the prompt. */
  #session: AgentSession | undefined
  /** Set from the moment that the agent has the prompt. */
  #silence: SilenceWatch | undefined
  /** Set once the agent has been asked to stop. Without an ending, it is to be prompted again. */
  #stopping: { ending?: Ending; grace: NodeJS.Timeout } | undefined
  /** Set while files that the agent linked to are being copied. */
  #copying: Promise<unknown> | undefined
  #usage: Usage = {}
  #firstOutputAt: number | undefined
  #ended = false

  constructor(tools: TurnTools, { messages, prompt, started }: TurnOrder) {
    this.#tools = tools
    this.messages = [...messages]
    this.#prompt = [...prompt]
    this.#started = started
    this.#first = messages[0] as StoredMessage
    this.#say = phrases[this.#first.language]
    this.#terminalTools = new TerminalTools(tools.keeper.agent.terminalOnlyTools)
    this.output = new TurnOutput(tools.around, this.messages, tools.keeper.show)
    this.questions = new Questions({
      sender: this.#first.sender,
      say: this.#say,
      timeoutMs: tools.around.settings.policy.approvalTimeoutMs,
      latestSeq: tools.around.store.inbox.latestSeq,
      lastAdvance: (questionId) => tools.around.store.ledger.lastAdvance(tools.around.conversation, questionId),
      wasUnsentAt: (...args) => tools.around.store.ledger.wasUnsentAt(...args),
      emit: (event) => {
        this.#silence?.sign()
        this.output.add(event)
      },
    })
    this.#begin().catch((error) => this.#end(this.#failure(error)))
  }

  /** Whether the session's events belong to this turn. */
  get isPrompting(): boolean {
    return this.#session !== undefined
  }

  cancel(): void {
    this.#stop(this.#ending('cancelled'))
  }

  interrupt(): void {
    this.#usage = sumOf(this.#usage, this.#session?.takeUsage?.())
    if (this.#session) this.#tools.keeper.discard()
    this.#end(this.#stopping?.ending ?? (this.#silence ? this.#ending('cut') : undefined))
  }

  /** Adds a message to this turn, and says whether that could be done. */
  async steer(message: StoredMessage): Promise<boolean> {
    const { store, conversation } = this.#tools.around
    const session = this.#stopping ? undefined : this.#session
    const fits =
      message.pacing?.steer && message.chat === this.#first.chat && message.sender.id === this.#first.sender.id
    if (!session?.steer || !fits || message.command || hasFiles(message)) return false
    await store.inbox.start(conversation, [message.seq], [message.seq])
    // Without an answer the agent may have it, and then it must not run again.
    const taken = await withDeadline(
      session.steer(promptOf([message], false)),
      STEER_DEADLINE_MS,
      () => new Error(),
    ).catch(() => true)
    if (taken) {
      this.messages.push(message)
      this.#prompt.push(message)
      this.#notice((say) => say.waiting.steered)
    } else {
      await store.inbox.putBack(conversation, [message.seq])
    }
    return taken
  }

  /** Has a call of the gateway's own decided like one of the agent's, and closes it, which the agent will not. */
  async approve(call: ToolCall, signal: AbortSignal): Promise<boolean> {
    const allowed = await this.#permit(call, signal)
    if (allowed && this.isPrompting) this.output.add({ type: 'tool', call: { ...call, status: 'completed' } })
    return allowed
  }

  onEvent(event: AgentEvent): void {
    this.#silence?.sign()
    switch (event.type) {
      case 'activity':
        return
      case 'notice':
        return this.#notice(() => event.text)
      case 'permission':
        return void this.#permit(event.call, event.signal).then(event.answer, () => event.answer(false))
      case 'ask':
        return void this.questions
          .inquire(event.text, event.options, event.signal)
          .then(event.answer, () => event.answer(undefined))
      case 'end':
        return this.#onAgentEnd(event)
      default:
        return this.#onOutput(event)
    }
  }

  async #begin(): Promise<void> {
    const { keeper, around } = this.#tools
    const waitMs = await budgetWait(around, this.#first.sender.id)
    if (waitMs > 0) return this.#end({ outcome: 'refused', note: this.#say.turn.overBudget(waitMs) })
    const messages = this.#prompt.some(hasFiles) ? await this.#withFilesReady() : this.#prompt
    if (this.#ended) return

    const session = keeper.ready ?? (await keeper.open())
    const fresh = session.id !== keeper.storedId
    if (!this.#ended && (fresh || !this.#started)) {
      if (fresh && keeper.loss) this.#notice(keeper.loss)
      await around.store.inbox.start(
        around.conversation,
        seqsOf(this.messages),
        seqsOf(this.#prompt),
        fresh ? keeper.refTo(session.id) : undefined,
      )
      keeper.storedId = session.id
    }
    const prompt = promptOf(messages, fresh)
    if (keeper.remote && !this.#ended) {
      this.#terminalTools = new TerminalTools(keeper.agent.terminalOnlyTools)
      prompt.files = await keeper.remote.deliver(this.#first.chat, prompt.files)
      keeper.admit(this.#first.chat)
    }
    if (this.#ended) return

    const { turnTimeoutMs } = around.settings
    this.#silence = new SilenceWatch(turnTimeoutMs, {
      excused: () => this.questions.open !== undefined,
      onLong: () => this.#notice((say) => say.waiting.silence(SILENCE_NOTICE_MS)),
      onTimeout: () => this.#stop(this.#failure(new Error(this.#say.turn.timedOut(turnTimeoutMs)))),
    })
    for (const { chat } of this.#prompt) keeper.admit(chat)
    this.#session = session
    session.prompt(prompt)
  }

  /** Ends the turn if nothing is left to give the agent. */
  async #withFilesReady(): Promise<StoredMessage[]> {
    const troubles: string[] = []
    const messages = await Promise.all(
      this.#prompt.map((message) =>
        withFilesReady(this.#tools.around, message, (line) => troubles.push(line(this.#say))),
      ),
    )
    const note = troubles.join('\n')
    if (!messages.some(({ text, files }) => text || files?.length)) this.#end({ outcome: 'refused', note })
    else if (note) this.#notice(() => note)
    return messages
  }

  #onOutput(output: AgentOutput): void {
    this.#firstOutputAt ??= Date.now()
    if (output.type === 'file' && isLink(output.file)) {
      const copied = Promise.all([this.#tools.outgoing.follow(this.#first.chat, output.file), this.#copying])
      this.#copying = copied.then(([followed]) => this.#ended || this.output.add(followed))
      return
    }
    this.output.add(output)
    if (output.type === 'tool') this.#onToolCall(this.#wholeOf(output.call))
    if (this.output.isFull) this.#stop({ outcome: 'truncated', note: this.#say.turn.tooLong })
  }

  #onToolCall(call: ToolCall): void {
    const reaction = this.#terminalTools.onCall(call)
    if (reaction === 'tell-the-chat') this.#notice((say) => say.waiting.atTerminal)
    if (reaction === 'interrupt') this.#stop(undefined)
  }

  async #permit(part: ToolCall, signal: AbortSignal): Promise<boolean> {
    const call = this.#wholeOf(part)
    if (!this.#terminalTools.isRefused(call))
      return this.#tools.permissions.permit(call, this.#first.sender, this.questions, this.#say, signal)
    this.#onToolCall(call)
    return false
  }

  /** An agent often repeats only a part of what it has said about a call. */
  #wholeOf(call: ToolCall): ToolCall {
    return { ...this.output.transcript.tool(call.id), ...call }
  }

  #onAgentEnd({ outcome, error, usage }: TurnEnd): void {
    const stopping = this.#stopping
    this.#usage = sumOf(this.#usage, usage)
    if (outcome === 'completed')
      warnIfUncounted(this.#tools.around, this.#tools.keeper.agent, this.#first.text, this.#usage)
    const instruction = stopping && !stopping.ending && outcome !== 'failed' && this.#terminalTools.takeInstruction()
    if (instruction) return this.#promptAgain(instruction)
    if (stopping) this.#tools.keeper.settle()
    this.#session = undefined
    const end = (): void =>
      this.#end(stopping?.ending ?? (outcome === 'failed' ? this.#failure(error) : this.#ending(outcome)))
    if (this.#copying) void this.#copying.then(end)
    else end()
  }

  #promptAgain(prompt: Prompt): void {
    clearTimeout(this.#stopping?.grace)
    this.#stopping = undefined
    this.#session?.prompt(prompt)
  }

  #stop(ending: Ending | undefined): void {
    if (!this.#session) return this.#end(ending)
    if (!this.#stopping) this.#session.cancel()
    this.#stopping ??= { grace: setTimeout(() => this.interrupt(), this.#tools.around.settings.cancelGraceMs) }
    this.#stopping.ending ??= ending
    if (ending) this.questions.withdrawAll()
  }

  #notice(line: Line): void {
    this.#tools.voice.notice(this.#first, line)
  }

  #ending(outcome: Parameters<typeof endingOf>[0]): Ending {
    return endingOf(outcome, this.output.transcript.events, this.#say)
  }

  #failure(error: unknown): Ending {
    return failureOf(error, this.#tools.keeper.agent, this.#tools.around.redactor, this.#say)
  }

  /** Without an ending, the agent has seen nothing and the messages go on waiting. */
  #end(ending: Ending | undefined): void {
    if (this.#ended) return
    this.#ended = true
    this.#session = undefined
    this.questions.withdrawAll()
    this.#silence?.stop()
    this.output.stop()
    clearTimeout(this.#stopping?.grace)
    if (!ending) return this.#tools.report({ type: 'abandoned' })

    const { chat, sender, receivedAt } = this.#first
    const figures = { durationMs: Date.now() - this.startedAt, ...this.#usage }
    const turn = { prompt: seqsOf(this.#prompt), sender: sender.id, from: originOf(this.messages), ...figures }
    this.#tools.report({ type: 'answered', ...ending, events: this.output.transcript.events, turn })
    const firstOutputMs = this.#firstOutputAt && this.#firstOutputAt - this.startedAt
    this.#tools.around.log.info('turn', {
      chat,
      outcome: ending.outcome,
      queueMs: this.startedAt - receivedAt,
      firstOutputMs,
      ...figures,
    })
  }
}

const seqsOf = (messages: StoredMessage[]): number[] => messages.map(({ seq }) => seq)

function sumOf(before: Usage, more: Usage = {}): Usage {
  const add = (key: keyof Usage): number | undefined =>
    more[key] === undefined ? before[key] : (before[key] ?? 0) + more[key]
  return { tokens: add('tokens'), costUsd: add('costUsd') }
}
