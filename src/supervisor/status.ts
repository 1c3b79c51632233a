import type { Vitals } from '../actors/vitals.js'

/** `failed` needs a person, or has crashed too often. */
export type ActorState = 'starting' | 'running' | 'stopping' | 'restarting' | 'stopped' | 'failed'

export interface ActorStatus extends Partial<Vitals> {
  /** `supervisor`, `channel/<id>`, `thread/<n>` for a thread of conversations, or `session/<chat that opened it>`. */
  name: string
  parent?: string
  state: ActorState
  /** `null` while it has no thread. */
  threadId: number | null
  restarts: number
  /** For a conversation, this counts its stored queue too. */
  mailbox: number
  /** `online` or `offline` for a channel; `idle`, `busy` or `asking` for a conversation. */
  activity?: string
  /** What is wrong, and what to do. */
  detail?: string
  url?: string
  /** For `host/<name>`: its agents, its processes, and how many of this gateway's conversations it has. */
  host?: { agents: string[]; capacity: number; running: number; conversations: number }
}

export interface GatewayStatus {
  name: string
  version: string
  pid: number
  startedAt: string
  agent: { id: string; label: string; cwd: string }
  actors: ActorStatus[]
  /** Replies that are not delivered yet. */
  outbox: number
  agentProcesses: number
}

/** How long a status waits for a thread, which may be the very one that is stuck. */
export const INSPECT_DEADLINE_MS = 500
