// What a gateway and a host say to each other.
import * as z from 'zod'
import type { Chat } from '../chat/messages.js'
import type { HostDisk, Visit } from '../protocols/hosts.js'

export const PROTOCOL = 1

export const announcement = z.object({
  protocol: z.literal(PROTOCOL),
  /** The same for as long as the host keeps its state. */
  machine: z.string(),
  /** New at each start. */
  boot: z.string(),
  /** In agent processes, as `running` is. */
  capacity: z.int().min(1),
  running: z.int().min(0),
  agents: z.record(
    z.string(),
    z.object({
      label: z.string(),
      cwd: z.string(),
      sessionsPerProcess: z.int().min(1),
      mode: z.string().optional(),
      terminalOnlyTools: z.array(z.string()),
      asks: z.enum(['never', 'seldom']).optional(),
      preset: z.string().optional(),
    }),
  ),
})
export type Announcement = z.infer<typeof announcement>

/** A gateway's first packet on a link. It says no more until it is welcomed. */
export const hello = z.object({
  gatewayId: z.string().regex(/^\w+$/),
  gatewayName: z.string(),
  /** Of the host that is meant, so that a later one does not answer. */
  boot: z.string(),
  lostAfterMs: z.int().min(1000),
})
export type Hello = z.infer<typeof hello>

export interface HostSide {
  message: { type: 'end-agent'; mark: string }
  api: Pick<HostDisk, 'rule' | 'enter' | 'pathToSend'> & {
    /** The agent's input and output are the pipe named `mark`. */
    spawn(mark: string, agentId: string): Promise<{ downloading: boolean }>
    /** Takes a file out of the object store, and gives its path. */
    receiveFile(object: string, chat: Chat, name: string): Promise<string>
    /** Puts a file into the object store, and gives its name. */
    sendFile(object: string, visit: Visit, path: string, maxBytes: number): Promise<string>
  }
}

export interface GatewaySide {
  message: /** All that this gateway had running on the host before is gone. */
    | { type: 'welcome' }
    | { type: 'draining' }
    | { type: 'agent-exited'; mark: string; how: string }
    /** An agent has connected to the chat tools. */
    | { type: 'dial'; mark: string; pipe: string }
  api: Record<never, never>
}
