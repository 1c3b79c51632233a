import type * as acp from '@agentclientprotocol/sdk'
import { deferred, succeedsWithin } from '../../base/promises.js'
import { SECOND } from '../../base/time.js'
import { phrases } from '../../chat/phrases/index.js'
import { appendEvent, type PastEntry, type ToolCall } from '../../chat/turn-events.js'
import type { Territory } from '../../policy/territory.js'
import type { AgentEvent, AgentSession, OpenRequest, Prompt, SessionDetails, TurnEnd, Usage } from '../agent.js'
import type { McpServer } from '../settings.js'
import type { Connection, SessionListener } from './connection.js'
import { answerInTime } from './deadline.js'
import { elicit } from './elicitation.js'
import { Meter } from './meter.js'
import { SessionOptions } from './options.js'
import type { Preset } from './presets.js'
import type { AgentProcess } from './process.js'
import { toContent, toPermissionResponse } from './requests.js'
import { isHarmless, namesOffered } from './tool-server.js'
import { toOutcome, toOutput, toToolCall } from './translate.js'

const CLOSE_DEADLINE_MS = 5 * SECOND
const CANCELLED: acp.RequestPermissionResponse = { outcome: { outcome: 'cancelled' } }

export interface Seat {
  process: AgentProcess
  connection: Connection
  /** What is known of the agent's program. */
  preset: Preset | undefined
  shared: boolean
  /** Where the session finds the chat tools. */
  tools: McpServer
  /** Gives the seat up, saying whether the agent has let go of the session. */
  leave(freed: boolean): Promise<void>
}

interface RunningTurn {
  sent: boolean
  cancelled: boolean
  /** The calls to the chat tools, which need no permission. */
  callsToUs: Set<string>
  endWork(): void
}

export class AcpSession implements AgentSession, SessionListener {
  readonly id: string
  readonly options: SessionOptions
  readonly past: PastEntry[] = []
  /** While true, what the agent sends is the session's history, which it replays on a load. */
  replaying = false
  /** Text that the agent has announced it will greet a new session with. It is no part of any answer. */
  banner: string | undefined
  readonly #seat: Seat
  readonly #request: OpenRequest
  readonly #meter: Meter
  readonly #permissions = new Set<(response: acp.RequestPermissionResponse) => void>()
  #say = phrases.en
  #commands: SessionDetails['commands'] = []
  #context: SessionDetails['context']
  #turn: RunningTurn | undefined
  #closing: Promise<void> | undefined

  constructor(id: string, seat: Seat, request: OpenRequest) {
    this.id = id
    this.#seat = seat
    this.#request = request
    this.#meter = new Meter(seat.preset)
    this.options = new SessionOptions(seat.connection.agent, id)
    seat.connection.listen(id, this)
  }

  get usable(): boolean {
    return !this.#closing && !this.#seat.process.retired
  }

  get details(): SessionDetails {
    return { options: this.options.all, commands: this.#commands, context: this.#context }
  }

  prompt(prompt: Prompt): void {
    const turn = {
      sent: false,
      cancelled: false,
      callsToUs: new Set<string>(),
      endWork: this.#seat.process.beginWork(),
    }
    this.#turn = turn
    this.#say = phrases[prompt.language ?? 'en']
    this.#meter.startTurn()
    void this.#run(turn, prompt).then((end) => {
      this.#turn = undefined
      turn.endWork()
      this.#emit(end)
    })
  }

  cancel(): void {
    if (!this.#turn || this.#turn.cancelled) return
    this.#turn.cancelled = true
    if (this.#turn.sent) this.#seat.connection.agent.notify('session/cancel', { sessionId: this.id }).catch(() => {})
    // gemini does not stop until its open requests are answered.
    this.#withdrawPermissions()
  }

  takeUsage(): Usage {
    return this.#meter.endTurn(null)
  }

  async steer(prompt: Prompt): Promise<boolean> {
    const { connection } = this.#seat
    if (!connection.steers || !this.#turn?.sent) return false
    const params = {
      sessionId: this.id,
      prompt: await toContent(prompt, {}),
      _meta: { steering: { idleBehavior: 'promptRequired' } },
    }
    try {
      const { outcome } = await connection.agent.request<{ outcome?: string }>('_session/steering', params)
      return outcome === 'injected' || outcome === 'startedNewTurn'
    } catch {
      return false
    }
  }

  async setOption(id: string, value: string): Promise<void> {
    const option = this.options.all.find((offered) => offered.id === id)
    if (option) await answerInTime(this.#seat, this.options.set(option, value))
  }

  close(): Promise<void> {
    this.#closing ??= this.#close()
    return this.#closing
  }

  territory(): Territory {
    return this.#request.territory()
  }

  isForbidden(kind: 'read' | 'edit', path: string): boolean {
    return this.#request.judge({ id: `fs/${kind}`, kind, paths: [path] }) === 'deny'
  }

  onText(chunk: { type: 'text' | 'thought'; text: string }): void {
    const banner = this.banner
    this.banner = undefined
    const text = banner && chunk.text.startsWith(banner) ? chunk.text.slice(banner.length) : chunk.text
    this.#emit(text ? { type: chunk.type, text } : { type: 'activity' })
  }

  onUpdate(update: acp.SessionUpdate): void {
    this.#meter.onUpdate(update)
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type === 'text') return this.onText(update.content)
        return this.#emit(toOutput(update.content))
      case 'tool_call':
      case 'tool_call_update':
        return this.#emit({ type: 'tool', call: this.#noteCall(update) })
      case 'plan':
        return this.#emit({ type: 'plan', entries: update.entries.map(({ status, content }) => ({ status, content })) })
      case 'notice':
        return this.#emit({ type: 'notice', text: [update.title, update.description].filter(Boolean).join(': ') })
      case 'user_message_chunk':
        if (this.replaying) this.#remember('user', toOutput(update.content))
        break
      case 'available_commands_update':
        this.#commands = update.availableCommands.map(({ name, description }) => ({ name, description }))
        break
      case 'current_mode_update':
        this.options.onMode(update.currentModeId)
        break
      case 'config_option_update':
        this.options.onConfigOptions(update.configOptions)
        break
      case 'usage_update':
        this.#context = { used: update.used, size: update.size }
        break
    }
    this.#emit({ type: 'activity' })
  }

  onElicitation(request: acp.CreateElicitationRequest, signal: AbortSignal): Promise<acp.CreateElicitationResponse> {
    return elicit(
      request,
      (text, options) =>
        new Promise((answer) =>
          this.#turn ? this.#emit({ type: 'ask', text, options, signal, answer }) : answer(undefined),
        ),
      this.#say,
    )
  }

  async onPermission(
    request: acp.RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<acp.RequestPermissionResponse> {
    if (this.replaying || this.#turn?.cancelled) return CANCELLED
    const call = this.#noteCall(request.toolCall)
    if (this.#turn?.callsToUs.has(call.id) && isHarmless(call)) return toPermissionResponse(request.options, true)
    const { promise, resolve } = deferred<acp.RequestPermissionResponse>()
    this.#permissions.add(resolve)
    const answer = (allowed: boolean): void => resolve(toPermissionResponse(request.options, allowed))
    this.#emit({ type: 'permission', call, signal, answer })
    const response = await promise
    this.#permissions.delete(resolve)
    if (response.outcome.outcome === 'selected') {
      this.#emit({ type: 'decision', title: request.toolCall.title ?? undefined, optionId: response.outcome.optionId })
    }
    return response
  }

  async #run(turn: RunningTurn, prompt: Prompt): Promise<TurnEnd> {
    const { connection, process } = this.#seat
    try {
      const content = await toContent(prompt, connection.capabilities.promptCapabilities ?? {})
      if (turn.cancelled) return { type: 'end', outcome: 'cancelled' }
      turn.sent = true
      const response = await connection.agent.request('session/prompt', { sessionId: this.id, prompt: content })
      return { type: 'end', outcome: toOutcome(response), usage: this.#meter.endTurn(response) }
    } catch (cause) {
      const error = await connection.explain(cause)
      // A login made from now on is seen only by a new process.
      if (error.code === 'AGENT_NEEDS_LOGIN') process.retire()
      return { type: 'end', outcome: 'failed', error, usage: this.#meter.endTurn(null) }
    }
  }

  async #close(): Promise<void> {
    const { connection, process, shared, leave } = this.#seat
    this.cancel()
    this.#withdrawPermissions()
    connection.forget(this.id)
    if (this.#turn) {
      this.#turn.endWork()
      await process.condemn()
    }
    const canClose = shared && !process.retired && Boolean(connection.capabilities.sessionCapabilities?.close)
    const close = (): Promise<unknown> => connection.agent.request('session/close', { sessionId: this.id })
    await leave(canClose && (await succeedsWithin(close(), CLOSE_DEADLINE_MS)))
  }

  #noteCall(update: acp.ToolCallUpdate): ToolCall {
    const call = toToolCall(update, this.#seat.preset)
    if (namesOffered(call, this.#request.tools)) this.#turn?.callsToUs.add(call.id)
    return call
  }

  #withdrawPermissions(): void {
    for (const answer of this.#permissions) answer(CANCELLED)
  }

  #emit(event: AgentEvent): void {
    if (this.#closing) return
    if (!this.replaying) this.#request.onEvent(event)
    else if (['text', 'thought', 'tool', 'file'].includes(event.type)) this.#remember('assistant', event as never)
  }

  #remember(role: PastEntry['role'], event: PastEntry['events'][number]): void {
    // A link could point anywhere on the disk.
    if (!this.#request.recall || (event.type === 'file' && !event.file.url.startsWith('data:'))) return
    const last = this.past.at(-1)
    if (last?.role === role) appendEvent(last.events, event)
    else this.past.push({ role, events: [event] })
  }
}
