// The library: runs a gateway inside your own program.
import { resolve } from 'node:path'
import { loadConfig } from './config/config.js'
import { launchDirectory } from './config/directories.js'
import type { ConfigInput } from './config/input.js'
import { Gateway } from './supervisor/gateway.js'
import type { LogSink } from './supervisor/logs.js'

export { GatewayError } from './base/errors.js'
export type { LogRecord } from './base/log.js'
export type * from './channels/messaging/connector.js'
export { PlatformError } from './channels/messaging/connector.js'
export type { ChannelLink } from './supervisor/gateway.js'
export type { ActorStatus, GatewayStatus } from './supervisor/status.js'
export type { ConfigInput as GatewayConfig }

export interface GatewayOptions {
  /** Where relative paths start. Without `gateway.name`, it names the gateway's state too. Default: the current directory. */
  directory?: string
  /** Gets every log record, with secrets masked. Without it, nothing is logged. */
  onLog?: LogSink
}

export type RunningGateway = Pick<Gateway, 'status' | 'restart' | 'links' | 'stop'>

/** Takes what a config file holds. Resolves once every channel has started; rejects with a `GatewayError`. */
export async function startGateway(config: ConfigInput, options: GatewayOptions = {}): Promise<RunningGateway> {
  const directory = resolve(options.directory ?? launchDirectory())
  const source = { value: config, baseDirectory: directory, placeOf: () => '' }
  return Gateway.start(await loadConfig(source, directory), { sink: options.onLog ?? (() => {}) })
}
