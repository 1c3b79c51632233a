import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { startHeartbeat, type Vitals } from '../actors/vitals.js'
import { codeOf, GatewayError, messageOf } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { HOUR, SECOND } from '../base/time.js'
import { VERSION } from '../base/version.js'
import type { Wishes } from '../channels/contract.js'
import { phrases } from '../chat/phrases/index.js'
import type { ChannelConfig, Config } from '../config/config.js'
import { runningRecord } from '../control/client.js'
import { serveControl } from '../control/server.js'
import { gatewayFolder } from '../os/home.js'
import { createSocketFolder, newSocketPath } from '../os/sockets.js'
import type { AgentSettings } from '../protocols/settings.js'
import { Store } from '../store/store.js'
import { endLeftoverAgents } from './agent-children.js'
import { ChannelChild, runsAlike } from './channel-child.js'
import { Conversations } from './conversations.js'
import { clean } from './housekeeping.js'
import { type LogSink, Logs } from './logs.js'
import { moveIn } from './moving-in/move-in.js'
import { operationsOf } from './operations.js'
import { type ChannelChanges, type Reloaded, reload } from './reload.js'
import { FORCED } from './restart-policy.js'
import { Scheduler } from './scheduler.js'
import { Secrets } from './secrets.js'
import type { GatewayOperator, Services } from './services.js'
import type { GatewayStatus } from './status.js'
import { Switchboard } from './switchboard.js'
import { Terminals } from './terminals.js'
import { actorTree } from './tree.js'

/** How to reach a channel that listens. */
export interface ChannelLink {
  channelId: string
  url: string
  token?: string
  /** The web chat, with the token in it. */
  webLink?: string
}

export interface StartOptions {
  sink: LogSink
  operator?: GatewayOperator
  wishes?: Wishes
  /** Reads the config again, for a reload. */
  reread?: () => Promise<Config>
}

/** The root of the tree. It runs on the main thread, which is never terminated. */
export class Gateway {
  readonly log: Log
  readonly services: Services
  readonly conversations: Conversations
  readonly terminals: Terminals
  channels: ChannelChild[]
  readonly #reread: StartOptions['reread']
  readonly #scheduler: Scheduler
  readonly #startedAt = new Date()
  readonly #timers: NodeJS.Timeout[] = []
  #vitals: Vitals = { heapMb: 0, loopDelayMs: 0 }
  #stopControl: (() => Promise<void>) | undefined
  #changing: Promise<unknown> = Promise.resolve()
  #stopping: Promise<void> | undefined

  /** Resolves once every channel has started. If one cannot listen, nothing is left running. */
  static async start(config: Config, { sink, operator, wishes, reread }: StartOptions): Promise<Gateway> {
    const folder = gatewayFolder(config.gateway.name)
    const store = await openStore(config.gateway.name, join(folder, 'gateway.db'))
    const secrets = new Secrets(config)
    const logs = new Logs(config.gateway.logLevel, secrets.redactor, sink)
    const socketFolder = createSocketFolder(join(folder, 'run'))
    const cluster =
      config.cluster &&
      new (await import('../cluster/gateway/cluster.js')).Cluster(config, config.cluster, logs.of.bind(logs))
    const gateway = new Gateway(
      {
        cluster,
        config,
        store,
        secrets,
        logs,
        socketFolder,
        operator,
        switchboard: new Switchboard(),
      },
      reread,
    )
    try {
      await moveIn(gateway.services)
      await gateway.change(() => gateway.#start(wishes))
      return gateway
    } catch (error) {
      await gateway.stop()
      throw error
    }
  }

  private constructor(services: Services, reread: StartOptions['reread']) {
    this.#reread = reread
    this.log = services.logs.of('supervisor')
    this.services = services
    this.conversations = new Conversations(services)
    this.channels = services.config.channels.map((channel) => this.#channelChild(channel))
    this.terminals = new Terminals(this.conversations, (channel) => this.#channelChild(channel))
    this.#scheduler = new Scheduler(this)
  }

  async status(): Promise<GatewayStatus> {
    const { config, store } = this.services
    const { id, label, cwd, host } = config.agents[config.defaultAgent] as AgentSettings
    return {
      name: config.gateway.name,
      version: VERSION,
      pid: process.pid,
      startedAt: this.#startedAt.toISOString(),
      agent: { id, label, cwd: host ? `its directory on host "${host}"` : cwd },
      outbox: store.tables.outbox.depth() + store.tables.ledger.depth(),
      agentProcesses: this.conversations.threads.agentProcesses,
      actors: await actorTree([...this.channels, ...this.terminals.channels], this.conversations, this.#vitals),
    }
  }

  /** With `force`, the actor's thread is ended without notice, as by a crash. */
  async restart(name: string, force = false): Promise<void> {
    this.#refuseIfStopping()
    const child = [...this.channels, ...this.terminals.channels, ...this.conversations.all].find(
      (actor) => actor.name === name,
    )
    if (child) return child.restart(force)
    const carrier = this.conversations.threads.carriers.find((thread) => thread.name === name)
    if (carrier && force) return carrier.thread.end(FORCED)
    const why = carrier
      ? `${name} can only be restarted with --force.`
      : `There is no actor named "${name}" to restart.`
    throw new GatewayError('ACTOR_UNKNOWN', `${why} "tia-gateway status" lists the channels and sessions.`)
  }

  /** Rejects, with the old config still running, if the new one is wrong or one of its ports cannot be had. */
  async reload(): Promise<Reloaded> {
    const reread = this.#reread
    if (!reread) throw new GatewayError('RELOAD_UNAVAILABLE', 'This gateway has its config from a program, not a file.')
    return this.change(() => reload(this, reread))
  }

  /** A step of a reload: makes a config the current one, and the channels match it. */
  async adopt(config: Config): Promise<ChannelChanges> {
    const { services, channels: old } = this
    this.#refuseIfStopping()
    const stale = old.filter((channel) => !runsAlike(channel.config.id, services.config, config))
    services.secrets.learn(config)
    services.logs.level = config.gateway.logLevel
    services.config = config
    this.#scheduleChores()
    // All stop before any starts, as one may take another's port.
    await Promise.all(stale.map((channel) => channel.stop()))
    this.#refuseIfStopping()
    this.channels = config.channels.map((settings) => {
      const known = old.find((channel) => channel.config.id === settings.id)
      return known ? Object.assign(known, { config: settings }) : this.#channelChild(settings)
    })
    const added = this.channels.filter((channel) => !old.includes(channel))
    const removed = stale.filter((channel) => !this.channels.includes(channel))
    const restarted = stale.filter((channel) => !removed.includes(channel) && !channel.switchedOff)
    await Promise.all([...added, ...restarted].map((channel) => this.#startChannel(channel, undefined)))
    const ids = (channels: ChannelChild[]): string[] => channels.map((channel) => channel.config.id)
    return { added: ids(added), removed: ids(removed), restarted: ids(restarted) }
  }

  links(): ChannelLink[] {
    return this.channels.flatMap(({ config, reported, switchedOff }) =>
      reported?.url && !switchedOff ? { channelId: config.id, url: reported.url, ...reported.access } : [],
    )
  }

  /** Gives running turns `shutdownGraceMs` to finish. What is waiting stays stored for the next start. */
  stop(): Promise<void> {
    this.#stopping ??= this.#stop()
    return this.#stopping
  }

  #refuseIfStopping(): void {
    if (this.#stopping) throw new GatewayError('GATEWAY_STOPPING', 'The gateway is stopping.')
  }

  /** Runs what starts or stops channels, one after another, and none once the gateway is stopping. */
  change<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#changing.then(() => this.#refuseIfStopping()).then(work)
    this.#changing = done.catch(() => {})
    return done
  }

  async #start(wishes: Wishes | undefined): Promise<void> {
    const { config, socketFolder } = this.services
    const record = {
      name: config.gateway.name,
      pid: process.pid,
      socket: newSocketPath(socketFolder),
      ...config.origin,
    }
    const channels = Promise.all(this.channels.map((channel) => this.#startChannel(channel, wishes)))
    channels.catch(() => {})
    this.#stopControl = await serveControl(record, operationsOf(this))
    await endLeftoverAgents(this.services)
    await channels
    this.conversations.open()
    this.#scheduler.start()
    this.#scheduleChores()
    this.#warnAboutAgent()
    this.log.info(`Started tia-gateway with ${this.channels.length} channel(s)`)
  }

  #scheduleChores(): void {
    const { config } = this.services
    for (const timer of this.#timers.splice(0)) clearInterval(timer)
    const every = (ms: number, chore: () => Promise<unknown>): NodeJS.Timeout =>
      setInterval(() => chore().catch((error) => this.#stopping || this.log.warn(messageOf(error))), ms)
    this.#timers.push(
      startHeartbeat((vitals) => {
        this.#vitals = vitals
      }),
      every(config.gateway.metricsIntervalMs, () => this.#logMetrics()),
      every(Math.min(HOUR / 6, Math.max(SECOND, config.gateway.fileTtlMs / 2)), () =>
        Promise.all([clean(this.services), this.terminals.sweep()]),
      ),
    )
  }

  /** A port that cannot be had, or a damaged database, stops the start. Any other failure is that channel's alone. */
  async #startChannel(channel: ChannelChild, wishes: Wishes | undefined): Promise<void> {
    try {
      await channel.start({
        ...wishes,
        login: Boolean(this.services.operator && (wishes?.login || channel.config.forceLogin)),
      })
    } catch (error) {
      if (codeOf(error) === 'LISTEN_FAILED' || codeOf(error) === 'STORE_DAMAGED') throw error
    }
  }

  #channelChild(channel: ChannelConfig): ChannelChild {
    const { store, operator } = this.services
    const atLogin = operator?.atLogin(channel.id)
    return new ChannelChild(this.services, channel, {
      store: store.call,
      submit: (message) => this.conversations.submit(message),
      addFiles: (seq, fetched) => this.conversations.addFiles(seq, fetched),
      recall: (conversation) => this.conversations.recall(conversation),
      showLoginStep: (step) => atLogin?.show(step),
      askDigits: async (wrongBefore) => atLogin?.askDigits(wrongBefore) ?? '',
      adoptSessions: async () => {
        if (this.#stopping) return
        const sessions = await this.conversations.threads.next().thread.peer.remote.listSessions(channel.id)
        for (const id of await store.transact(({ chatList }) => chatList.adopt(channel.id, sessions)))
          this.conversations.membersChanged(id)
      },
    })
  }

  #warnAboutAgent(): void {
    const { agents, budget, channels, defaultAgent, policy } = this.services.config
    for (const id of new Set([defaultAgent, ...channels.flatMap(({ agent }) => agent ?? [])])) {
      const { asks, label, nodeAdvice, type } = agents[id] as AgentSettings
      if (nodeAdvice) this.log.warn(nodeAdvice)
      if (asks) this.log.warn(`${label}: ${phrases.en.status.asks[asks]}`)
      if (type === 'llm' && budget.dailyUsd !== undefined && budget.dailyTokens === undefined)
        this.log.warn(
          `${label}: This agent reports no cost, so budget.dailyUsd does not limit it. Set budget.dailyTokens.`,
        )
    }
    if (policy.default === 'allow') this.log.warn(phrases.en.status.autoApprove)
  }

  async #logMetrics(): Promise<void> {
    const { actors, outbox, agentProcesses } = await this.status()
    const figures = actors.map(({ name, mailbox, restarts, heapMb, loopDelayMs }) => ({
      name,
      mailbox,
      restarts,
      heapMb,
      loopDelayMs,
    }))
    this.log.info('metrics', { actors: figures, outbox, agentProcesses })
  }

  async #stop(): Promise<void> {
    const { config, store, socketFolder } = this.services
    for (const timer of this.#timers) clearInterval(timer)
    this.terminals.close()
    this.#scheduler.stop()
    await this.conversations.stop(config.gateway.shutdownGraceMs)
    await this.services.cluster?.stop()
    await Promise.all([...this.channels, ...this.terminals.channels].map((channel) => channel.stop()))
    await this.#stopControl?.()
    await rm(socketFolder, { recursive: true, force: true })
    store.close()
  }
}

/** The database's lock is the gateway's, too. */
async function openStore(name: string, path: string): Promise<Store> {
  try {
    return await Store.open(path)
  } catch (error) {
    if (codeOf(error) !== 'STORE_LOCKED') throw error
    const record = await runningRecord(name)
    const where = record ? ` as process ${record.pid}, started in ${record.directory}` : ''
    throw new GatewayError(
      'ALREADY_RUNNING',
      `The gateway "${name}" is already running${where}. See "tia-gateway status".`,
    )
  }
}
