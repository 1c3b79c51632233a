import { GatewayError, messageOf } from '../../base/errors.js'
import type { Log } from '../../base/log.js'
import { HOST_LOST, type HostDisk, type Offer } from '../../protocols/hosts.js'
import type { AgentNews, SpawnRequest } from '../../sessions/contract.js'
import type { Broker } from '../broker.js'
import { randomId } from '../identity.js'
import { Link } from '../link.js'
import { laneToGateway, laneToHost } from '../names.js'
import { readLane } from '../packets.js'
import { Parcels } from '../parcels.js'
import type { Announcement, GatewaySide, Hello } from '../protocol.js'
import { provisionHost } from './provision.js'
import { type LinkToHost, RemoteAgent } from './remote-agent.js'
import { type MediaSettings, remoteDisk } from './remote-disk.js'

export interface Caller extends Omit<Hello, 'boot'> {
  broker: Broker
  media: MediaSettings
}

/** A host as one gateway sees it. */
export class RemoteHost {
  readonly name: string
  /** Those of this gateway that have their agent here. */
  readonly conversations = new Set<number>()
  phase: 'away' | 'greeted' | 'serving' | 'draining' = 'away'
  /** What is wrong, if anything is. */
  trouble: string | undefined
  losses = 0
  announced: Announcement | undefined
  readonly #caller: Caller
  readonly #log: Log
  readonly #agents = new Map<string, RemoteAgent>()
  #link: LinkToHost | undefined
  /** The host's processes that are not ours. */
  #foreign = 0

  constructor(name: string, caller: Caller, log: Log) {
    this.name = name
    this.#caller = caller
    this.#log = log
    caller.broker.keep(
      async (connection) => {
        await provisionHost(connection, name, caller.gatewayId)
        await readLane(connection, laneToGateway(name, caller.gatewayId), (packet) => {
          if (packet.link !== this.#link?.id) return
          this.trouble = undefined
          this.#link.receive(packet)
        })
      },
      (error) => this.report(`The stream of host ${name} cannot be set up on the broker: ${messageOf(error)}.`),
    )
  }

  get isReady(): boolean {
    return this.phase === 'serving' && Boolean(this.#link?.isLively)
  }

  get disk(): HostDisk {
    const link = this.#welcomedLink()
    return remoteDisk(link, new Parcels(this.#caller.broker, this.name, link.signal), this.#caller.media)
  }

  offerOf(agentId: string): Offer | undefined {
    const agents = this.announced?.agents ?? {}
    return this.isReady && Object.hasOwn(agents, agentId) ? agents[agentId] : undefined
  }

  /** The share of its capacity that one more conversation would bring it to. Ours count before they have a process. */
  loadWith({ sessionsPerProcess }: Offer): number {
    const ours = (this.conversations.size + 1) / sessionsPerProcess
    return (this.#foreign + ours) / (this.announced?.capacity ?? 1)
  }

  onAnnounced(announced: Announcement): void {
    if (announced.boot !== this.announced?.boot) this.#link?.end('it was started anew')
    this.announced = announced
    this.#foreign = Math.max(0, announced.running - this.#agents.size)
    this.#link ??= this.#greet(announced.boot)
  }

  spawn(request: SpawnRequest, tell: (news: AgentNews) => void): RemoteAgent {
    const agent = new RemoteAgent(this.#welcomedLink(), request, tell)
    this.#agents.set(request.mark, agent)
    void agent.gone.then(() => this.#agents.delete(request.mark))
    return agent
  }

  report(trouble: string): void {
    if (trouble !== this.trouble) this.#log.warn(trouble)
    this.trouble = trouble
  }

  async leave(): Promise<void> {
    this.phase = 'away'
    await this.#link?.leave('the gateway has stopped')
  }

  #welcomedLink(): LinkToHost {
    if (this.#link && this.phase !== 'greeted') return this.#link
    throw new GatewayError(HOST_LOST, `Host ${this.name} is away.`)
  }

  #greet(boot: string): LinkToHost {
    const { broker, gatewayId, gatewayName, lostAfterMs } = this.#caller
    const lost = (why: string): GatewayError => new GatewayError(HOST_LOST, `Host ${this.name} is gone: ${why}.`)
    const link: LinkToHost = new Link(
      { id: randomId(), broker, outward: laneToHost(this.name), lostAfterMs, lost },
      { api: {}, receive: (message) => this.#receive(message) },
    )
    link.signal.addEventListener('abort', () => this.#onEnded(messageOf(link.signal.reason)))
    link.greet({ gatewayId, gatewayName, boot, lostAfterMs } satisfies Hello)
    this.phase = 'greeted'
    return link
  }

  #receive(message: GatewaySide['message']): void {
    switch (message.type) {
      case 'welcome':
        this.phase = 'serving'
        return this.#log.info(`Host ${this.name} is online`)
      case 'draining':
        this.phase = 'draining'
        for (const agent of this.#agents.values()) agent.recall()
        return
      case 'agent-exited':
        return this.#agents.get(message.mark)?.onExit(String(message.how), false)
      case 'dial':
        return this.#agents.get(message.mark)?.onDial(message.pipe)
    }
  }

  #onEnded(how: string): void {
    if (this.phase === 'serving' || this.phase === 'draining') this.losses++
    if (this.phase !== 'away') this.report(`${how} Messages for it wait until "tia-gateway host" runs there again.`)
    this.phase = 'away'
    this.#link = undefined
    for (const agent of this.#agents.values()) agent.onExit(how, true)
  }
}
