import type { Readable, Writable } from 'node:stream'

/** A running agent program. Only the transport knows where it runs. */
export interface AgentPipe {
  readonly stdin: Writable
  readonly stdout: Readable
  /** It is being fetched first, which can take minutes. */
  readonly downloading: boolean
  /** Resolves, with a sentence on how it ended, once it and all that it started are gone. */
  readonly exited: Promise<string>
  /** Set if it runs on another machine. */
  readonly host?: {
    /** Resolves when the host wants it to take no more turns. */
    readonly recalled: Promise<void>
    /** Whether `exited` only tells of the end of all contact. The host ends it before it runs anything else for us. */
    isLost(): boolean
  }
  /** Closes its input, and ends it by force if it does not leave by itself. */
  end(): void
}

/** A program that the built-in agent runs: a shell command, or one of its MCP servers. */
export type ToolProcess = { cwd: string } & ({ type: 'shell'; command: string } | { type: 'mcp'; server: string })

/** Starts the agent's own program, or else `tool` with the agent's environment. */
export type AgentTransport = (agentId: string, tool?: ToolProcess) => Promise<AgentPipe>
