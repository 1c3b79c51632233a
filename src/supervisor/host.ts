// The root of `tia-gateway host`, as gateway.ts is of a gateway.
import { rm } from 'node:fs/promises'
import { hostname, totalmem } from 'node:os'
import { join } from 'node:path'
import { codeOf, GatewayError, messageOf } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { MINUTE } from '../base/time.js'
import { Host } from '../cluster/host/host.js'
import type { Config } from '../config/config.js'
import { removeExpiredFiles } from '../media/chat-files.js'
import { stateRoot } from '../os/home.js'
import { createSocketFolder } from '../os/sockets.js'
import type { AcpSettings } from '../protocols/settings.js'
import { Store } from '../store/store.js'
import { AgentChildren, endLeftoverAgents } from './agent-children.js'
import { type LogSink, Logs } from './logs.js'
import { Secrets } from './secrets.js'

/** About what a real agent's process takes. */
const BYTES_PER_PROCESS = 512 * 2 ** 20

const machineName = (): string =>
  hostname()
    .replace(/\..*/, '')
    .replace(/[^\w-]/g, '-')
    .slice(0, 48)

/** `lent` are the ids of the agents that the config names. */
export async function startHost(
  config: Config,
  lent: string[],
  sink: LogSink,
): Promise<{ log: Log; stop(): Promise<void> }> {
  const { cluster, closedPaths, gateway } = config
  if (!cluster) throw new GatewayError('CONFIG_INCOMPLETE', 'A host needs a broker. Set cluster.natsUrl in the config.')
  const agents = Object.values(config.agents).filter(
    (agent): agent is AcpSettings => lent.includes(agent.id) && agent.type === 'acp' && !agent.host,
  )
  if (agents.length === 0) {
    const remedy = 'Name an ACP agent in protocol.agent or protocol.agents, without "host".'
    throw new GatewayError('CONFIG_INCOMPLETE', `This host has no agent to lend. ${remedy}`)
  }

  const name = cluster.hostName ?? machineName()
  const folder = join(stateRoot(), 'hosts', name)
  const store = await Store.open(join(folder, 'host.db')).catch((error) => {
    if (codeOf(error) !== 'STORE_LOCKED') throw error
    throw new GatewayError('ALREADY_RUNNING', `The host "${name}" is already running on this machine.`)
  })
  const secrets = new Secrets(config)
  const services = { config, store, secrets, logs: new Logs(gateway.logLevel, secrets.redactor, sink) }
  const log = services.logs.of('host')
  const [socketFolder, mediaRoot] = [createSocketFolder(join(folder, 'run')), join(folder, 'media')]
  await endLeftoverAgents(services)

  const host = new Host(
    {
      name,
      folder,
      agents: new Map(agents.map((agent) => [agent.id, agent])),
      capacity: cluster.capacity ?? Math.ceil(totalmem() / BYTES_PER_PROCESS),
      closedPaths,
      mediaRoot,
      socketFolder,
      log,
      processes: (onNews) => new AgentChildren(services, onNews),
    },
    cluster,
  )
  const cleaning = setInterval(
    () => removeExpiredFiles(mediaRoot, Date.now() - gateway.fileTtlMs).catch((error) => log.warn(messageOf(error))),
    10 * MINUTE,
  )
  async function stop(): Promise<void> {
    clearInterval(cleaning)
    await host.drain(gateway.shutdownGraceMs)
    await rm(socketFolder, { recursive: true, force: true })
    store.close()
  }
  return { log, stop }
}
