import { once } from 'node:events'
import { createServer } from 'node:net'

/** Has a server listen on a free port until the test ends, and resolves with that port. */
export async function listen(t, server, host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening')
  t.teardown(() => server.close().closeAllConnections?.())
  return server.address().port
}

/** A port that another program is using. */
export const takenPort = (t) => listen(t, createServer())
