import { join } from 'node:path'
import type { Config } from '../config/config.js'
import { callGateway } from '../control/client.js'
import { gatewayFolder } from '../os/home.js'
import { Store } from '../store/store.js'
import { type Cleaned, clean as removeExpired } from '../supervisor/housekeeping.js'
import { gatewayMeant } from './meant.js'
import { type CommonOptions, report } from './output.js'

async function cleanStopped(config: Config): Promise<Cleaned> {
  const store = await Store.open(join(gatewayFolder(config.gateway.name), 'gateway.db'))
  return removeExpired({ config, store }).finally(() => store.close())
}

export async function clean(options: CommonOptions): Promise<void> {
  const meant = await gatewayMeant(options)
  const cleaned = meant.running
    ? ((await callGateway(meant.running, 'clean', [])) as Cleaned)
    : await cleanStopped(meant.config)
  report(options, cleaned, ({ files, records }) => `Removed ${files} expired file(s) and ${records} old record(s).`)
}
