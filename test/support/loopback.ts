import { once } from 'node:events'
import { createServer } from 'node:net'

/** Starts `server` on a free port. `close` also ends its connections, be they idle, held open or upgraded. */
export async function listenOnLoopback(server, address = '127.0.0.1') {
  const sockets = new Set()
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
  await once(server.listen(0, address), 'listening')
  const { port } = server.address()
  return {
    port,
    host: `${address}:${port}`,
    url: `http://${address}:${port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      for (const socket of sockets) socket.destroy()
      await closed
    },
  }
}

/** Has a server listen until the test ends, and resolves with its port. */
export async function listen(t, server, address) {
  const { port, close } = await listenOnLoopback(server, address)
  t.teardown(close)
  return port
}

/** A port that another program is using. */
export const takenPort = (t) => listen(t, createServer())
