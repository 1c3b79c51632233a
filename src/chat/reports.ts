// What the supervisor tells a channel about a chat, and about the gateway's work.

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
