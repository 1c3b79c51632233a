import type { Duplex } from 'node:stream'

/** A running agent program. Only the transport knows where it runs. */
export interface AgentPipe {
  /** Its standard input and output. */
  readonly stream: Duplex
  /** It is being fetched first, which can take minutes. */
  readonly downloading: boolean
  /** Resolves, with a sentence on how it ended, once it and all that it started are gone. */
  readonly exited: Promise<string>
  /** Closes its input, and ends it by force if it does not leave by itself. */
  end(): void
}

export type AgentTransport = (agentId: string) => Promise<AgentPipe>
