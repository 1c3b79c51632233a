// The contract between conversations and the other machines that run their agents.
import type { Chat } from '../chat/messages.js'
import type { ChatFile, ToolCall } from '../chat/turn-events.js'
import type { Ruling, Terms } from '../policy/ruling.js'
import type { AcpSettings } from './settings.js'

/** As an agent's `host`: the least loaded of those that have it. */
export const ANY_HOST = 'any'
/** The code of an error that says that all contact with a host has ended. */
export const HOST_LOST = 'HOST_LOST'

/** What a host says of one of its agents. Its command line and environment never leave the host. */
export interface Offer
  extends Pick<AcpSettings, 'label' | 'cwd' | 'sessionsPerProcess' | 'mode' | 'terminalOnlyTools' | 'asks'> {
  /** The built-in preset whose program it is. */
  preset?: string
}

export interface Site {
  host: string
  offer: Offer
}

/** A conversation's part of a host's disk. */
export interface Visit {
  agentId: string
  /** Relative to the agent's directory. */
  cwd: string
  /** Those whose received files are open to it. */
  chats: Chat[]
}

/** Only a host can tell where its paths lead, so all that depends on that is asked of it. */
export interface HostDisk {
  rule(visit: Visit, call: ToolCall, terms: Terms): Promise<Ruling>
  /** The directory that a path leads to, as a `cwd`, if the agent may work there. */
  enter(visit: Visit, written: string): Promise<string | undefined>
  /** Copies a received file to the host, and gives its path there. */
  deliver(chat: Chat, file: ChatFile): Promise<string>
  pathToSend(visit: Visit, written: string): Promise<string>
  /** Copies the file at such a path from the host into a chat's folder. */
  fetch(visit: Visit, path: string, chat: Chat): Promise<ChatFile>
}
