import { once } from 'node:events'
import { rm } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { GatewayError, toErrorData } from '../base/errors.js'
import { writePrivateFile } from '../base/files.js'
import { gatewayFolder } from '../os/home.js'
import { makeSocketPrivate } from '../os/sockets.js'
import { type ControlRequest, type ControlResponse, RECORD_FILE, type RunningRecord } from './protocol.js'

const MAX_REQUEST_BYTES = 64 * 2 ** 20

/** Serves the methods of `api`, and returns the function that stops that. */
export async function serveControl(record: RunningRecord, api: object): Promise<() => Promise<void>> {
  const recordPath = join(gatewayFolder(record.name), RECORD_FILE)
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket)
    socket.on('close', () => sockets.delete(socket)).on('error', () => {})
    socket.on('data', () => socket.bytesRead > MAX_REQUEST_BYTES && refuse(socket))
    createInterface({ input: socket })
      .on('error', () => {})
      .once('line', async (line) => socket.end(`${JSON.stringify(await respond(api, line))}\n`))
  })
  await once(server.listen(record.socket), 'listening')
  await makeSocketPrivate(record.socket)
  await writePrivateFile(recordPath, JSON.stringify(record))

  return async () => {
    server.close()
    for (const socket of sockets) socket.destroy()
    await rm(recordPath, { force: true })
  }
}

function refuse(socket: Socket): void {
  const error = toErrorData(new GatewayError('CONTROL_TOO_LARGE', 'The request is larger than 64 MiB.'))
  // The rest is read and dropped, so that the caller gets as far as the answer.
  socket.removeAllListeners('data').end(`${JSON.stringify({ error })}\n`)
}

async function respond(api: object, line: string): Promise<ControlResponse> {
  try {
    const { method, args }: ControlRequest = JSON.parse(line)
    if (!Object.hasOwn(api, method)) {
      throw new GatewayError(
        'CONTROL_UNKNOWN',
        `The running gateway does not know "${method}". Restart it after an upgrade.`,
      )
    }
    return { result: (await Reflect.get(api, method)(...args)) ?? null }
  } catch (error) {
    return { error: toErrorData(error) }
  }
}
