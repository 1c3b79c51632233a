import type { Operator } from '../channels/messaging/connector.js'
import type { Cluster } from '../cluster/gateway/cluster.js'
import type { Config } from '../config/config.js'
import type { Store } from '../store/store.js'
import type { Logs } from './logs.js'
import type { Secrets } from './secrets.js'
import type { Switchboard } from './switchboard.js'

/** The person who started the gateway, if they are watching it. */
export interface GatewayOperator {
  atLogin(channelId: string): Operator
  offerPairing(channelId: string, code: string): void
}

/** What all parts of the supervisor share. */
export interface Services {
  /** Replaced by a reload. */
  config: Config
  readonly store: Store
  readonly logs: Logs
  readonly secrets: Secrets
  readonly switchboard: Switchboard
  readonly socketFolder: string
  readonly startedAt: number
  readonly operator: GatewayOperator | undefined
  readonly cluster?: Cluster
}

/** What it takes to run agents, which a host does too. */
export type AgentServices = Pick<Services, 'config' | 'store' | 'logs' | 'secrets' | 'cluster'>
