import type { Cluster } from '../cluster/gateway/cluster.js'
import type { RemoteHost } from '../cluster/gateway/remote-host.js'
import { ANY_HOST } from '../protocols/hosts.js'
import type { Services } from './services.js'
import type { ActorStatus } from './status.js'

const STATES = { away: 'stopped', greeted: 'starting', serving: 'running', draining: 'stopping' } as const

/** The broker, and under it each host that has been seen or that the config names. */
export function clusterActors({ cluster, config }: Services): ActorStatus[] {
  if (!cluster) return []
  const named = Object.values(config.agents).flatMap(({ host }) => (host && host !== ANY_HOST ? host : []))
  const names = [...new Set([...cluster.hosts.keys(), ...named])].sort()
  return [brokerStatus(cluster), ...names.map((name) => hostStatus(name, cluster.hosts.get(name)))]
}

function brokerStatus({ broker, trouble }: Cluster): ActorStatus {
  const needsPerson = broker.connected ? trouble : broker.trouble?.code === 'NATS_REFUSED'
  return {
    name: 'cluster',
    parent: 'supervisor',
    state: needsPerson ? 'failed' : broker.connected ? 'running' : 'starting',
    activity: broker.connected ? 'online' : 'offline',
    detail: broker.connected ? trouble : broker.trouble?.message,
    url: broker.address,
    threadId: 0,
    restarts: 0,
    mailbox: 0,
  }
}

function hostStatus(name: string, host: RemoteHost | undefined): ActorStatus {
  const { capacity = 0, running = 0, agents = {} } = host?.announced ?? {}
  return {
    name: `host/${name}`,
    parent: 'cluster',
    state: STATES[host?.phase ?? 'away'],
    activity: host?.isReady ? 'online' : 'offline',
    detail: host ? host.trouble : 'It has not announced itself. Run "tia-gateway host" on that machine.',
    host:
      host && host.phase !== 'away'
        ? { agents: Object.keys(agents), capacity, running, conversations: host.conversations.size }
        : undefined,
    threadId: null,
    restarts: host?.losses ?? 0,
    mailbox: 0,
  }
}
