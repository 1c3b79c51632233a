import type { Log } from '../base/log.js'
import type { Redactor } from '../base/redactor.js'
import type { ChatOutput, RateLimit } from '../chat/messages.js'
import type { Agent } from '../protocols/agent.js'
import type { HostDisk, Site } from '../protocols/hosts.js'
import type { Finish, Finished } from '../store/inbox.js'
import type { RemoteStore } from '../store/remote.js'
import type { RateVerdict, SessionSettings } from './contract.js'

/** All that a conversation can reach. */
export interface Surroundings {
  readonly conversation: number
  /** The agent that it has unless its users choose another. */
  readonly defaultAgent: string
  readonly settings: SessionSettings
  readonly store: RemoteStore
  readonly log: Log
  readonly redactor: Redactor
  agent(id: string, site?: Site): Promise<Agent>
  /** Nothing, unless the host that is `wanted` is there and has the agent. */
  findHost(agentId: string, wanted: string): Promise<Site | undefined>
  diskOf(host: string): HostDisk
  /** Resolves once this conversation may have an agent session open. `onFull` is called if that can take long. */
  acquireSlot(onFull: () => void): Promise<void>
  /** Counts a turn against its sender's rate limit, unless that says to wait. */
  takeTurn(senderId: string, limit: RateLimit): Promise<RateVerdict>
  finish(finish: Finish, sessionOpen: boolean): Promise<Finished>
  /** Hands output to its chat's channel. If that is down, it is dropped: the channel catches up when it is back. */
  show(output: ChatOutput): void
}
