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
 * does not relay: it connects to sockets that this thread listens on, and hands them to the child as stdin and stdout.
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
    const exited = deferred<string>()
    // One socket would do for both, but programs take a readable stdout to be closed, and stdin's flags to be its own.
    const [input, output] = [new Doorway(this.#socketFolder), new Doorway(this.#socketFolder)]
    this.#exits.set(mark, exited.resolve)
    try {
      await Promise.all([input.listening, output.listening])
      const { downloading } = await this.#supervisor.remote.spawnAgent({
        agentId,
        tool,
        mark,
        sockets: [input.path, output.path],
      })
      const [stdin, stdout] = await Promise.all([input.socket, output.socket])
      // Something outside its tree may hold the other ends open. What the agent wrote has been read long before this.
      void exited.promise.then(() => setTimeout(() => [stdin, stdout].map((socket) => socket.destroy()), 1000).unref())
      const end = (): void => {
        stdin.end()
        this.#supervisor.tell({ type: 'end-agent', mark })
      }
      return { stdin, stdout, downloading, exited: exited.promise, end }
    } catch (error) {
      this.#exits.delete(mark)
      throw error
    } finally {
      input.close()
      output.close()
    }
  }

  onExit(mark: string, how: string): void {
    this.#exits.get(mark)?.(how)
    this.#exits.delete(mark)
  }
}

/** A socket path that is listened on for one connection. */
class Doorway {
  readonly path: string
  readonly listening: Promise<unknown>
  readonly socket: Promise<Socket>
  readonly #server = createServer()

  constructor(folder: string) {
    this.path = newSocketPath(folder)
    this.listening = once(this.#server.listen(this.path), 'listening')
    // How the program ended says more than any error of its sockets.
    this.socket = new Promise((resolve) =>
      this.#server.once('connection', (socket) => resolve(socket.on('error', () => {}))),
    )
  }

  close(): void {
    this.#server.close()
  }
}
