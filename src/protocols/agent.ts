// The contract between conversations and agents, whatever protocol those speak.
import type { Language } from '../chat/phrases/index.js'
import type { AgentOutput, Outcome, PastEntry, ReceivedFile, ToolCall } from '../chat/turn-events.js'
import type { Action } from '../policy/rules.js'
import type { Territory } from '../policy/territory.js'

export interface Agent {
  /** Rejects with the code `SESSION_UNAVAILABLE` if the agent is well but cannot bring back the session asked for. */
  open(request: OpenRequest): Promise<AgentSession>
  /** The sessions that the agent keeps for a directory, or `undefined` if it cannot tell. */
  list(cwd: string): Promise<SessionSummary[] | undefined>
  /** Gets ready for one more session, so that it need not wait for a start; or lets go of what was kept ready. */
  keepWarm(warm: boolean): void
}

export interface OpenRequest {
  /** The session to bring back. Without it, a new one is opened. */
  sessionId?: string
  /** Asks for the session's `past`. */
  recall?: boolean
  /** Values for the session's options, by category. One that the agent does not offer is passed over. */
  options: Record<string, string>
  /** What the gateway lets the agent do in the chat whose turn is running. They need no permission. */
  tools: ChatTool[]
  territory(): Territory
  /** What the policy says to a call, without asking anybody. `fallback` stands in for `policy.default`. */
  judge(call: ToolCall, fallback?: Action): Action
  signal: AbortSignal
  /** Called if the agent must be downloaded first. */
  onDownload(): void
  /** Gets all that happens in the session, in order, in turns and between them, until it is closed. */
  onEvent(event: AgentEvent): void
}

export interface ChatTool {
  name: string
  description: string
  /** JSON Schema. */
  inputSchema: { type: 'object'; properties: Record<string, object>; required: string[] }
  /** Checks its own input. Resolves with what to tell the model, or rejects with why it did nothing. */
  run(input: unknown, signal: AbortSignal): Promise<string>
}

export interface AgentSession {
  readonly id: string
  /** Once false, it takes no more prompts: close it and open it again. */
  readonly usable: boolean
  readonly details: SessionDetails
  readonly past: PastEntry[]
  /** Starts a turn, which ends in exactly one `end` event. A failure is such an event too, never an exception. */
  prompt(prompt: Prompt): void
  /** Adds to the running turn, and says whether the agent took it. */
  steer?(prompt: Prompt): Promise<boolean>
  /** `value` is one of the option's choices, or anything for an option that lists none. */
  setOption(id: string, value: string): Promise<void>
  /** Asks the agent to end the turn. It may not listen. */
  cancel(): void
  /** What the running turn has used, for one whose end is not waited for. */
  takeUsage?(): Usage
  /** Resolves once nothing can be running in the session, by force if a turn has not ended. Never rejects. */
  close(): Promise<void>
}

export interface Prompt {
  text: string
  /** Each is named to the agent by its path. Those that are `inline` are also given whole, if it takes their kind. */
  files: (ReceivedFile & { pathOnHost?: string })[]
  /** For the lines that the agent's program says itself. English unless given. */
  language?: Language
}

export type AgentEvent =
  | AgentOutput
  /** A remark of the agent program, as opposed to words of the model. */
  | { type: 'notice'; text: string }
  /** A sign of life with nothing to show. */
  | { type: 'activity' }
  /** The tool runs only after `answer(true)`. `signal` aborts if the agent stops waiting. */
  | { type: 'permission'; call: ToolCall; signal: AbortSignal; answer(allowed: boolean): void }
  /** `answer` gets one of the options, or the user's own words, or nothing if there was no answer. */
  | { type: 'ask'; text: string; options: string[]; signal: AbortSignal; answer(words: string | undefined): void }
  | TurnEnd

export interface TurnEnd {
  type: 'end'
  outcome: Exclude<Outcome, 'cut'>
  /** Why it failed. */
  error?: unknown
  usage?: Usage
}

export interface Usage {
  tokens?: number
  costUsd?: number
}

export interface SessionDetails {
  options: SessionOption[]
  commands: { name: string; description: string }[]
  /** In tokens. */
  context?: { used: number; size: number }
}

export interface SessionOption {
  id: string
  name: string
  /** `mode`, `model`, `thought_level` or another. Ids differ between agents; categories do not. */
  category?: string
  value: string
  choices: { value: string; name: string }[]
}

export interface SessionSummary {
  sessionId: string
  cwd: string
  title?: string
  updatedAt?: string
}
