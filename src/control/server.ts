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

/** Serves the methods of `api`, and returns the function that stops that. */
export async function serveControl(record: RunningRecord, api: object): Promise<() => Promise<void>> {
  const recordPath = join(gatewayFolder(record.name), RECORD_FILE)
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket)
    socket.on('close', () => sockets.delete(socket)).on('error', () => {})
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
