import { hash } from 'node:crypto'
import { dirname, join } from 'node:path'
import { GatewayError } from '../base/errors.js'
import { SECOND } from '../base/time.js'
import { loadConfig } from '../config/config.js'
import { findConfig, launchDirectory } from '../config/directories.js'
import { variablesIn } from '../config/variables.js'
import { runningRecord } from '../control/client.js'
import { realPath } from '../os/paths.js'
import { installService, uninstallService } from '../os/service/install.js'
import { logFileOf } from './log-file.js'
import { gatewayMeant } from './meant.js'
import type { CommonOptions } from './options.js'
import { print } from './output.js'

/** A service gets none of the shell's variables, and without these finds neither its agents nor the network. */
const ALWAYS_KEPT = /^(PATH|(HTTPS?|WSS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|NODE_USE_ENV_PROXY)$/i
/** For the agents and the channels to end, after the turns' grace. */
const STOP_MARGIN_SECONDS = 30

const idOf = (name: string): string => `tia-gateway-${/^[\w-]+$/.test(name) ? name : hash('sha256', name).slice(0, 12)}`

export async function install(options: CommonOptions): Promise<void> {
  const directory = launchDirectory()
  const source = findConfig(directory, options.config)
  if (!source) throw new GatewayError('CONFIG_MISSING', 'A service needs a config. Name one with --config.')
  const { name, shutdownGraceMs } = (await loadConfig(source, directory)).gateway
  const named = variablesIn(source.value)
  const kept = Object.entries(process.env).filter(([key]) => ALWAYS_KEPT.test(key) || named.includes(key))
  const script = realPath(process.argv[1] as string)
  const running = await runningRecord(name)

  const { file, advice } = await installService({
    id: idOf(name),
    command: [process.execPath, script, 'supervise', ...(source.file ? ['--config', source.file] : [])],
    directory,
    environment: Object.fromEntries(kept) as Record<string, string>,
    stopTimeoutSeconds: Math.ceil(shutdownGraceMs / SECOND) + STOP_MARGIN_SECONDS,
    errorFile: join(dirname(logFileOf(name)), 'service-errors.log'),
  })
  print(`Installed and started ${file}\nIt keeps ${kept.map(([key]) => key).join(', ')} as they are now.\n${advice}`)
  if (running && (await runningRecord(name))?.pid === running.pid)
    print(`This gateway also runs as process ${running.pid}. The service takes over once you stop that.`)
  if (script.includes('_npx'))
    print('This copy is in the cache of npx, which npm may empty. Run "npm i -g tia-gateway", and install again.')
}

export async function uninstall(options: CommonOptions): Promise<void> {
  const { name } = await gatewayMeant(options)
  const file = await uninstallService(idOf(name))
  print(file ? `Stopped the service and removed ${file}. Its state is kept.` : `"${name}" has no service.`)
}
