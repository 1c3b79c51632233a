// What the supervisor and a session thread say to each other.
import type { MessagePort } from 'node:worker_threads'
import type { ErrorData } from '../base/errors.js'
import type { LogLevel } from '../base/log.js'
import { DAY } from '../base/time.js'
import type { Chat, RateLimit, StoredMessage } from '../chat/messages.js'
import type { Question } from '../chat/turn-events.js'
import type { Transcription } from '../media/transcribe.js'
import type { Policy } from '../policy/policy.js'
import type { SessionDetails } from '../protocols/agent.js'
import type { HostDisk, Site } from '../protocols/hosts.js'
import type { AgentSettings } from '../protocols/settings.js'
import type { ToolProcess } from '../protocols/transport.js'
import type { ListedSession } from '../store/chat-list.js'
import type { Dossier } from '../store/dossier.js'
import type { Finish, Finished } from '../store/inbox.js'
import type { Store } from '../store/store.js'

/** For calls that wait as long as it takes. A timer cannot be set much further ahead. */
export const PATIENCE_MS = 20 * DAY

export interface SessionSettings {
  logLevel: LogLevel
  agents: Record<string, AgentSettings>
  defaultAgent: string
  /** For the channels that have their own. */
  channelAgents: Record<string, string>
  policy: Policy
  budget: { dailyUsd?: number; dailyTokens?: number }
  timeZone: string | undefined
  maxFileBytes: number
  transcription: Transcription | undefined
  turnTimeoutMs: number
  cancelGraceMs: number
  /** The gateway's config and state. */
  closedPaths: string[]
  mediaRoot: string
  /** Masked in what agents' errors tell a chat. */
  secrets: string[]
  socketFolder: string
  gatewayStartedAt: number
}

export interface ConversationState {
  mailbox: number
  activity: 'idle' | 'busy' | 'asking'
}

export interface ConversationDetails {
  /** Set while its agent session is open. */
  session?: SessionDetails
  question?: Question
  /** Whose work is running. */
  chat?: Chat
}

export type AgentNews =
  /** With `lost`, it is the contact with its host that has ended. */
  | { type: 'agent-exited'; mark: string; how: string; lost?: boolean }
  /** Its host is stopping. */
  | { type: 'agent-recalled'; mark: string }

export interface SessionThreadSide {
  message:
    | { type: 'channel-linked'; channelId: string; port: MessagePort }
    | { type: 'start'; conversation: number; name: string; dossier: Dossier }
    /** With `started`, the store has it as started already. */
    | { type: 'arrived'; conversation: number; message: StoredMessage; started: boolean }
    | { type: 'wake'; conversation: number }
    | { type: 'members-changed'; conversation: number }
    | { type: 'slot-granted'; conversation: number }
    | { type: 'keep-warm'; warm: boolean }
    | { type: 'secrets'; secrets: string[] }
    | AgentNews
  api: {
    /** Gives a running turn `graceMs` to end, then cuts it. Resolves once the agent session is closed. */
    stopConversation(conversation: number, graceMs: number): Promise<void>
    /** Has a conversation take no more work, and resolves once its running turn is over. */
    drain(conversation: number): Promise<void>
    /** Fetches the past of a conversation's session from its agent, into the store. */
    recall(conversation: number): Promise<void>
    listSessions(channelId: string): Promise<ListedSession[]>
    describe(conversation: number): ConversationDetails
    inspect(): Record<number, ConversationState>
  }
}

export interface SpawnRequest {
  agentId: string
  tool?: ToolProcess
  mark: string
  /** Where the thread listens for the agent's standard input and output. */
  sockets: [stdin: string, stdout: string]
  /** For an agent on another machine, with where the thread serves the chat tools. */
  on?: { host: string; toolsUrl: string }
}

/** With `soon`, an idle session is being closed to make room; with `full`, none is idle. */
export type SlotAnswer = 'granted' | 'soon' | 'full'

export interface RateVerdict {
  /** 0 when the turn may start. */
  waitMs: number
  /** The sender has not had to wait lately, and so does not know yet. */
  news: boolean
}

export interface SessionSupervisorSide {
  message:
    | { type: 'end-agent'; mark: string }
    | { type: 'conversation-crashed'; conversation: number; error: ErrorData }
  api: {
    store: Store['call']
    /** `sessionOpen` says that a prompt could go to the agent at once. */
    finish(finish: Finish, sessionOpen: boolean): Promise<Finished>
    /** Asks for one of the `maxConcurrentSessions`. Unless granted now, it is by a later message. */
    requestSlot(conversation: number): SlotAnswer
    takeTurn(senderId: string, limit: RateLimit): RateVerdict
    spawnAgent(request: SpawnRequest): Promise<{ downloading: boolean }>
    /** `wanted` is a host's name, or `any`. */
    findHost(conversation: number, agentId: string, wanted: string): Site | undefined
    /** Closes the session that has been idle for longest on a full host. */
    makeRoomOn(host: string): void
    onHost(host: string, method: keyof HostDisk, args: unknown[]): unknown
  }
}
