import type { Show } from '../chat/messages.js'

export type McpServer =
  | { name: string; command: string; args: string[]; env: Record<string, string> }
  | { name: string; type: 'http' | 'sse'; url: string; headers: Record<string, string> }

export interface CommandLine {
  command: string
  args: string[]
}

/** An agent as the config resolves it. */
export interface AgentSettings extends CommandLine {
  type: 'acp'
  id: string
  label: string
  description?: string
  /** The same for as long as the agent can be expected to know its earlier sessions. */
  identity: string
  cwd: string
  env: Record<string, string>
  /** What to run if `command` is not installed. */
  fallback?: CommandLine
  sessionsPerProcess: number
  prewarm: boolean
  mcpServers: McpServer[]
  /** Absent for the mode that asks. */
  mode?: string
  asks?: 'never' | 'seldom'
  /** Set if it needs a newer Node. */
  nodeAdvice?: string
  show: Show
  /** Tools that would ask a screen that nobody watches. */
  terminalOnlyTools: string[]
}

/** Where a session id has its meaning. */
export const scopeOf = (agent: AgentSettings, cwd: string): string => `${agent.identity} in ${cwd}`

export const TERMINAL_QUESTION_TOOL = 'ask_user_question'
