import type { Config } from '../config/config.js'
import type { Store } from '../store/store.js'
import type { Logs } from './logs.js'
import type { Secrets } from './secrets.js'
import type { Switchboard } from './switchboard.js'

/** What all parts of the supervisor share. */
export interface Services {
  readonly config: Config
  readonly store: Store
  readonly logs: Logs
  readonly secrets: Secrets
  readonly switchboard: Switchboard
  readonly socketFolder: string
}
