import type { Show } from '../chat/messages.js'
import { locate } from '../policy/territory.js'

export type McpServer =
  | { name: string; command: string; args: string[]; env: Record<string, string> }
  | { name: string; type: 'http' | 'sse'; url: string; headers: Record<string, string> }

export interface CommandLine {
  command: string
  args: string[]
}

/** An agent as the config resolves it. */
export type AgentSettings = AcpSettings | LlmSettings

export interface CommonSettings {
  id: string
  label: string
  description?: string
  /** The same for as long as the agent can be expected to know its earlier sessions. */
  identity: string
  /** The machine that runs it, or `any`. All that says how it runs is then that machine's. */
  host?: string
  cwd: string
  env: Record<string, string>
  mcpServers: McpServer[]
  asks?: 'never' | 'seldom'
  /** It is known to report neither tokens nor cost. */
  uncounted?: boolean
  /** Set if it needs a newer Node. */
  nodeAdvice?: string
  show: Show
  /** Tools that would ask a screen that nobody watches. */
  terminalOnlyTools: string[]
}

export interface AcpSettings extends CommonSettings, CommandLine {
  type: 'acp'
  /** What to run if `command` is not installed. */
  fallback?: CommandLine
  sessionsPerProcess: number
  prewarm: boolean
  /** Absent for the mode that asks. */
  mode?: string
}

export const LLM_FORMATS = ['openai', 'claude', 'gemini'] as const
export const SKILL_LOADINGS = ['eager', 'lazy'] as const

/** In US dollars for a million tokens. */
export interface Price {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

export interface LlmSettings extends CommonSettings {
  type: 'llm'
  format: (typeof LLM_FORMATS)[number]
  apiKey?: string
  baseUrl?: string
  model: string
  /** By model. If given, it has `model`, and no other can be chosen. */
  prices?: Record<string, Price>
  systemPrompt?: string
  /** How long the model may be silent, in milliseconds. */
  timeout: number
  maxTokens?: number
  maxIterations: number
  /** In tokens. */
  contextWindow: number
  skillLoading: (typeof SKILL_LOADINGS)[number]
  skillsDirectory: string
}

/** The folders that an agent reads wherever they lie. One that holds the gateway's config or state would open those too. */
export function foldersGrantedTo(agent: AgentSettings, closed: readonly string[]): string[] {
  if (agent.type !== 'llm') return []
  const skills = { cwd: agent.skillsDirectory, closed: [], granted: [] }
  return closed.some((path) => locate(skills, path).place === 'inside') ? [] : [agent.skillsDirectory]
}

/** Where a session id has its meaning. */
export const scopeOf = (agent: AgentSettings, cwd: string): string => `${agent.identity} in ${cwd}`

export const TERMINAL_QUESTION_TOOL = 'ask_user_question'
