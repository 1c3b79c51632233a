import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fromErrorData, GatewayError } from '../base/errors.js'
import { readStateFile } from '../base/files.js'
import { escapeSeparators } from '../base/text.js'
import { gatewayFolder } from '../os/home.js'
import { type ControlResponse, RECORD_FILE, type RunningRecord } from './protocol.js'

export async function callGateway(
  { socket: path, name }: RunningRecord,
  method: string,
  args: unknown[],
): Promise<unknown> {
  const socket = connect(path)
  socket.write(`${escapeSeparators(JSON.stringify({ method, args }))}\n`)
  const line = await text(socket).catch(() => '')
  if (!line) throw new GatewayError('GATEWAY_GONE', `The gateway "${name}" stopped before it answered.`)
  const response: ControlResponse = JSON.parse(line)
  if ('error' in response) throw fromErrorData(response.error)
  return response.result
}

/** The record of a gateway, if it is running. */
export async function runningRecord(name: string): Promise<RunningRecord | undefined> {
  try {
    const record = await readStateFile<RunningRecord>(join(gatewayFolder(name), RECORD_FILE))
    if (!record) return undefined
    const socket = connect(record.socket)
    await once(socket, 'connect')
    socket.destroy()
    return record
  } catch {
    return undefined
  }
}

export async function runningGateways(): Promise<RunningRecord[]> {
  const names = existsSync(gatewayFolder('')) ? readdirSync(gatewayFolder('')) : []
  return (await Promise.all(names.map(runningRecord))).filter((record) => record !== undefined)
}
