import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import { newSocketPath } from './sockets.js'

/** Listens for the standard input and output of the program that `spawn` starts. */
export async function withStdio<Spawned>(
  folder: string,
  spawn: (sockets: [stdin: string, stdout: string]) => Promise<Spawned>,
): Promise<Spawned & { stdin: Socket; stdout: Socket }> {
  // One socket would do for both, but programs take a readable stdout to be closed, and stdin's flags to be its own.
  const [input, output] = [new Doorway(folder), new Doorway(folder)]
  try {
    await Promise.all([input.listening, output.listening])
    const spawned = await spawn([input.path, output.path])
    return { ...spawned, stdin: await input.socket, stdout: await output.socket }
  } finally {
    input.close()
    output.close()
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
