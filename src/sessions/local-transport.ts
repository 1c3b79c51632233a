import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import type { Parent } from '../actors/parent.js'
import { deferred } from '../base/time.js'
import { newSocketPath } from '../os/sockets.js'
import type { AgentPipe, ToolProcess } from '../protocols/transport.js'
import type { SessionSupervisorSide, SessionThreadSide } from './contract.js'

/**
 * Agents on this machine. The main thread spawns them, as the child of a terminated thread would stay a zombie. It
 * does not relay: it connects to a socket that this thread listens on, and hands that to the child as stdin and stdout.
 */
export class LocalTransport {
  readonly #supervisor: Parent<SessionThreadSide, SessionSupervisorSide>
  readonly #socketFolder: string
  readonly #exits = new Map<string, (how: string) => void>()

  constructor(supervisor: Parent<SessionThreadSide, SessionSupervisorSide>, socketFolder: string) {
    this.#supervisor = supervisor
    this.#socketFolder = socketFolder
  }

  readonly start = async (agentId: string, tool?: ToolProcess): Promise<AgentPipe> => {
    const mark = randomUUID()
    const socketPath = newSocketPath(this.#socketFolder)
    const exited = deferred<string>()
    const connected = deferred<Socket>()
    const server = createServer(connected.resolve)
    this.#exits.set(mark, exited.resolve)
    try {
      await once(server.listen(socketPath), 'listening')
      const { downloading } = await this.#supervisor.remote.spawnAgent({ agentId, tool, mark, socketPath })
      const stream = await connected.promise
      // Something outside its tree may hold the other end open. What the agent wrote has been read long before this.
      void exited.promise.then(() => setTimeout(() => stream.destroy(), 1000).unref())
      const end = (): void => {
        stream.end()
        this.#supervisor.tell({ type: 'end-agent', mark })
      }
      return { stream, downloading, exited: exited.promise, end }
    } catch (error) {
      this.#exits.delete(mark)
      throw error
    } finally {
      server.close()
    }
  }

  onExit(mark: string, how: string): void {
    this.#exits.get(mark)?.(how)
    this.#exits.delete(mark)
  }
}
