import { realpathSync } from 'node:fs'
import { GatewayError } from '../base/errors.js'
import { SECOND } from '../base/time.js'
import { callGateway, runningGateways, runningRecord } from '../control/client.js'
import type { RunningRecord } from '../control/protocol.js'
import { resolvePath } from '../os/home.js'
import { realPath } from '../os/paths.js'
import { type RemoteStore, remoteStore } from '../store/remote.js'
import type { ControlApi } from '../supervisor/operations.js'
import type { CommonOptions } from './options.js'

const SILENT_WAIT_MS = 5 * SECOND

const describe = ({ name, pid, file, directory }: RunningRecord): string =>
  `  ${name} (process ${pid}): ${file ?? directory}`

/** This config's gateway; or without one this directory's, or else the only one running. */
export async function findGateway({ config }: CommonOptions): Promise<RunningRecord> {
  const directory = realpathSync(process.cwd())
  const running = await runningGateways()
  const file = config && realPath(resolvePath(directory, config))
  const own = running.filter((record) => (file ? record.file === file : record.directory === directory))
  const [found, ...others] = own.length > 0 || file ? own : running
  if (found && others.length === 0) return found

  const list = running.map(describe).join('\n')
  if (found)
    throw new GatewayError(
      'GATEWAY_AMBIGUOUS',
      `Several gateways are running. Name one with --config, or go to its directory:\n${list}`,
    )
  const rest = list ? `These are:\n${list}` : 'Start one with "tia-gateway start".'
  throw new GatewayError('GATEWAY_NOT_RUNNING', `No gateway is running${file ? ` for ${file}` : ''}. ${rest}`)
}

export type Ask = <Method extends keyof ControlApi>(
  method: Method,
  ...args: Parameters<ControlApi[Method]>
) => Promise<Awaited<ReturnType<ControlApi[Method]>>>

export const askOf =
  (gateway: RunningRecord): Ask =>
  (method, ...args) =>
    callGateway(gateway, method, args) as never

export const storeOf = (ask: Ask): RemoteStore => remoteStore((...call) => ask('store', ...call))

/** For a command that outlives restarts: it keeps to the gateway that it found first, whichever others are running. */
export async function reach(options: CommonOptions): Promise<Ask> {
  const found = await findGateway(options)
  return async (method, ...args) =>
    (await callGateway((await runningRecord(found.name)) ?? found, method, args)) as never
}

/** Calls a method of the running gateway. */
export async function ask<Method extends keyof ControlApi>(
  options: CommonOptions,
  method: Method,
  ...args: Parameters<ControlApi[Method]>
): Promise<Awaited<ReturnType<ControlApi[Method]>>> {
  const gateway = await findGateway(options)
  const waiting = `Waiting for the gateway, process ${gateway.pid}. It may be finishing a turn, or be suspended by Ctrl-Z.\n`
  const timer = setTimeout(() => process.stderr.write(waiting), SILENT_WAIT_MS)
  return askOf(gateway)(method, ...args).finally(() => clearTimeout(timer))
}
