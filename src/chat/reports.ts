// What the web page and a metrics scraper are told about a chat, and about the gateway's work.

export interface Choice {
  value: string
  name: string
}

export interface ChatDetails {
  agent: string
  agents: Choice[]
  /** Only an open agent session can tell these. */
  session?: {
    options: { category?: string; value: string; choices: Choice[] }[]
    commands: { name: string; description: string }[]
  }
}

/** What has happened to an assistant message. Before `listening`, anything may have. */
export type ChatNews =
  | { type: 'listening' }
  | { type: 'started' | 'ended'; messageId: string }
  | { type: 'answered'; messageId: string; questionId: string }

export interface TurnTotals {
  turns: number
  durationMs: number
  tokens: number
  costUsd: number
}

export interface Metrics {
  actors: { name: string; state: string; restarts: number; mailbox: number; heapMb?: number; loopDelayMs?: number }[]
  outbox: number
  agentProcesses: number
  startedAt: string
  /** Since the start. */
  turns: (TurnTotals & { outcome: string })[]
}
