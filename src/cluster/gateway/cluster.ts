import type { KvEntry } from '@nats-io/kv'
import { GatewayError, messageOf } from '../../base/errors.js'
import type { Log } from '../../base/log.js'
import type { ClusterSettings } from '../../config/cluster.js'
import type { Config } from '../../config/config.js'
import { gatewayFolder } from '../../os/home.js'
import { ANY_HOST, HOST_LOST, type HostDisk, type Site } from '../../protocols/hosts.js'
import { Broker } from '../broker.js'
import { identityIn } from '../identity.js'
import { announcement } from '../protocol.js'
import { provisionDirectory } from './provision.js'
import { type Caller, RemoteHost } from './remote-host.js'

/** A gateway's hosts. It runs on the main thread, which outlives session threads and so can end their agents. */
export class Cluster {
  readonly broker: Broker
  readonly hosts = new Map<string, RemoteHost>()
  /** Why the broker is of no use, though it may be connected. */
  trouble: string | undefined
  readonly #caller: Caller
  readonly #logOf: (actor: string) => Log
  #stopped = false

  constructor({ gateway }: Config, settings: ClusterSettings, logOf: (actor: string) => Log) {
    const log = logOf('cluster')
    this.#logOf = logOf
    this.broker = new Broker(settings, log)
    this.#caller = {
      broker: this.broker,
      gatewayId: identityIn(gatewayFolder(gateway.name)),
      gatewayName: gateway.name,
      lostAfterMs: settings.lostAfterMs,
      media: gateway,
    }
    this.broker.keep(
      async (connection) => {
        const announcements = await (await provisionDirectory(connection)).watch()
        this.trouble = undefined
        void connection.nats.closed().then(() => announcements.stop())
        for await (const entry of announcements) if (entry.operation === 'PUT') this.#onAnnounced(entry)
      },
      (error) => {
        const remedy = 'Start nats-server with -js, and check the permissions of this user.'
        const trouble = `JetStream at ${this.broker.address} cannot be used: ${messageOf(error)}. ${remedy}`
        if (!this.trouble) log.warn(trouble)
        this.trouble = trouble
      },
    )
  }

  /** Seats a conversation on the host that is `wanted`, if that is there and has the agent. */
  place(conversation: number, agentId: string, wanted: string): Site | undefined {
    this.release(conversation)
    const [best] = [...this.hosts.values()]
      .flatMap((host) => {
        const offer = (wanted === ANY_HOST || wanted === host.name) && host.offerOf(agentId)
        return offer ? { host, offer, load: host.loadWith(offer) } : []
      })
      .sort((a, b) => a.load - b.load)
    best?.host.conversations.add(conversation)
    return best && { host: best.host.name, offer: best.offer }
  }

  /** Throws, with the cause, unless some conversation has found a host. */
  assertSeated(): void {
    if ([...this.hosts.values()].some(({ conversations }) => conversations.size > 0)) return
    throw new GatewayError(
      HOST_LOST,
      this.broker.trouble?.message ?? this.trouble ?? 'No host that offers it is online.',
    )
  }

  release(conversation: number): void {
    for (const host of this.hosts.values()) host.conversations.delete(conversation)
  }

  host(name: string): RemoteHost {
    const host = this.hosts.get(name)
    if (host) return host
    throw new GatewayError(HOST_LOST, `Host ${name} is away.`)
  }

  onHost(name: string, method: keyof HostDisk, args: unknown[]): unknown {
    return Reflect.apply(this.host(name).disk[method], undefined, args)
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await Promise.all([...this.hosts.values()].map((host) => host.leave()))
    await this.broker.close()
  }

  #onAnnounced(entry: KvEntry): void {
    const name = entry.key
    if (this.#stopped || !/^[\w-]+$/.test(name)) return
    const host = this.hosts.get(name) ?? new RemoteHost(name, this.#caller, this.#logOf(`host/${name}`))
    this.hosts.set(name, host)
    try {
      host.onAnnounced(announcement.parse(entry.json()))
    } catch {
      host.report(`Host ${name} cannot be understood. Run the same version of tia-gateway on both machines.`)
    }
  }
}
