// `start` and `supervise`: the same gateway, for a person and for a service manager.
import { codeOf, GatewayError, messageOf } from '../base/errors.js'
import type { Wishes } from '../channels/contract.js'
import { type Config, loadConfig, type Overrides } from '../config/config.js'
import { configOrNothing, findConfig, launchDirectory, rememberConfig } from '../config/directories.js'
import { Gateway, type StartOptions } from '../supervisor/gateway.js'
import { jsonLines, plainLines } from './log-formats.js'
import { terminalOperator } from './operator.js'
import { type CommonOptions, print } from './output.js'
import { firstSignal } from './signals.js'

export interface RunOptions extends CommonOptions, Overrides, Wishes {
  verbose?: boolean
}

const NO_CONFIG = `There is no config for this directory. Either:
  tia-gateway --agent claude --web     chats in the browser, with no config
  tia-gateway --config FILE            runs a config file, and remembers it for this directory`

const wishesIn = ({ login, takeover }: Wishes): Wishes => ({ login, takeover })

export async function start(options: RunOptions): Promise<void> {
  const config = await configFor(options)
  const { gateway, stopped } = await run(config, {
    sink: plainLines(config.gateway.logLevel === 'debug'),
    operator: terminalOperator,
    wishes: wishesIn(options),
  })
  for (const { channelId, webLink, token } of gateway.links()) {
    // A token goes to a terminal, or to whoever asked for the link with --web; never by default into a captured log.
    const shown = !token || process.stdout.isTTY || options.web
    if (webLink) print(`\n  Web chat: ${shown ? webLink : 'run "tia-gateway link" for its address'}\n`)
    else if (token && !config.secrets.values.includes(token))
      print(`"tia-gateway link" shows the token of ${channelId}.`)
  }
  await stopped
}

export async function supervise(options: RunOptions): Promise<void> {
  const sink = await jsonLines()
  try {
    const { stopped } = await run(await configFor(options), { sink, wishes: wishesIn(options) })
    await stopped
  } catch (error) {
    sink({ level: 'error', message: messageOf(error), fields: { code: codeOf(error) } })
    throw error
  }
}

async function configFor(options: RunOptions): Promise<Config> {
  const directory = launchDirectory()
  const source =
    options.agent || options.web ? configOrNothing(directory, options.config) : findConfig(directory, options.config)
  if (!source) throw new GatewayError('CONFIG_MISSING', NO_CONFIG)
  return loadConfig(source, directory, { ...options, logLevel: options.verbose ? 'debug' : options.logLevel })
}

/** Resolves once the gateway is up. It then runs until a signal. */
async function run(config: Config, options: StartOptions): Promise<{ gateway: Gateway; stopped: Promise<void> }> {
  process.removeAllListeners('warning').on('warning', ({ name, message }) => {
    // Node 22 calls its SQLite experimental.
    if (name !== 'ExperimentalWarning') options.sink({ level: 'warn', message, fields: {} })
  })
  const starting = Gateway.start(config, options)
  const signalled = firstSignal()
  const gateway = await starting
  const { directory, file } = config.origin
  if (file)
    await rememberConfig(directory, file).catch((error) =>
      gateway.log.warn(`The config is not remembered for this directory. ${messageOf(error)}`),
    )
  const stopped = signalled.then(() => {
    gateway.log.info('Stopping')
    return gateway.stop()
  })
  return { gateway, stopped }
}
