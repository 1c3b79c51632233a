import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { codeOf, GatewayError } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { VERSION } from '../base/version.js'
import type { Wishes } from '../channels/contract.js'
import type { ChannelConfig, Config } from '../config/config.js'
import { runningRecord } from '../control/client.js'
import { serveControl } from '../control/server.js'
import { databaseOf, gatewayFolder } from '../os/home.js'
import { createSocketFolder, newSocketPath } from '../os/sockets.js'
import type { AgentSettings } from '../protocols/settings.js'
import { Store } from '../store/store.js'
import { endLeftoverAgents } from './agent-children.js'
import { agentWarnings } from './agent-warnings.js'
import { ChannelChild } from './channel-child.js'
import { type ChannelChanges, ChannelSet } from './channel-set.js'
import { Chores } from './chores.js'
import { Conversations } from './conversations.js'
import { type LogSink, Logs } from './logs.js'
import { moveIn } from './moving-in/move-in.js'
import { operationsOf } from './operations.js'
import { type Reloaded, reload } from './reload.js'
import { FORCED, gatewayStopping } from './restart-policy.js'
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
  dashboardLink?: string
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
  readonly #channels: ChannelSet
  readonly #chores = new Chores(this)
  readonly #reread: StartOptions['reread']
  readonly #scheduler: Scheduler
  #stopControl: (() => Promise<void>) | undefined
  #changing: Promise<unknown> = Promise.resolve()
  #stopping: Promise<void> | undefined

  /** Resolves once every channel has started. If one cannot listen, nothing is left running. */
  static async start(config: Config, { sink, operator, wishes, reread }: StartOptions): Promise<Gateway> {
    const folder = gatewayFolder(config.gateway.name)
    const store = await openStore(config.gateway.name, databaseOf(config.gateway.name))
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
        startedAt: Date.now(),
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
    this.terminals = new Terminals(this.conversations, (channel) => this.#channelChild(channel))
    this.#channels = new ChannelSet(services, this.terminals, (channel) => this.#channelChild(channel))
    this.#scheduler = new Scheduler(this)
  }

  /** Those of the config. */
  get channels(): ChannelChild[] {
    return this.#channels.configured
  }

  async status(): Promise<GatewayStatus> {
    const { config, store } = this.services
    const { id, label, cwd, host } = config.agents[config.defaultAgent] as AgentSettings
    return {
      name: config.gateway.name,
      version: VERSION,
      pid: process.pid,
      startedAt: new Date(this.services.startedAt).toISOString(),
      agent: { id, label, cwd: host ? `its directory on host "${host}"` : cwd },
      outbox: store.tables.outbox.depth() + store.tables.ledger.depth(),
      agentProcesses: this.conversations.threads.agentProcesses,
      actors: await actorTree(this.#channels.all, this.conversations, this.#chores.vitals),
    }
  }

  /** With `force`, the actor's thread is ended without notice, as by a crash. */
  async restart(name: string, force = false): Promise<void> {
    this.#refuseIfStopping()
    const child = [...this.#channels.all, ...this.conversations.all].find((actor) => actor.name === name)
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
    const reloaded = await this.change(() => reload(this, reread))
    if (reloaded.changed.some((key) => key === 'protocol' || key === 'policy')) this.#warnAboutAgent()
    return reloaded
  }

  get canReload(): boolean {
    return this.#reread !== undefined
  }

  /** A step of a reload: makes a config the current one, and the channels match it. */
  async adopt(config: Config): Promise<ChannelChanges> {
    const { services } = this
    const before = services.config
    this.#refuseIfStopping()
    services.secrets.learn(config)
    services.logs.level = config.gateway.logLevel
    services.config = config
    this.#chores.start()
    return this.#channels.catchUp(before)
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
    if (this.#stopping) throw gatewayStopping()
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
    const channels = this.#channels.start(wishes)
    channels.catch(() => {})
    this.#stopControl = await serveControl(record, operationsOf(this))
    await endLeftoverAgents(this.services)
    await channels
    this.conversations.open()
    this.#scheduler.start()
    this.#chores.start()
    this.#warnAboutAgent()
    this.log.info(`Started tia-gateway with ${this.channels.length} channel(s)`)
  }

  #channelChild(channel: ChannelConfig): ChannelChild {
    const { store } = this.services
    return new ChannelChild(this.services, channel, {
      store: store.call,
      submit: (message) => this.conversations.submit(message),
      addFiles: (seq, fetched) => this.conversations.addFiles(seq, fetched),
      recall: (conversation) => this.conversations.recall(conversation),
      answer: async (...args) => (await import('./answers.js')).answerQuestion(this, ...args),
      detailsOf: async (chat) => (await import('./chat-details.js')).detailsOf(this, chat),
      operate: async (name, args) => (await import('./dashboard/calls.js')).operate(this, name, args),
      adoptSessions: async () => {
        if (this.#stopping) return
        const sessions = await this.conversations.threads.next().thread.peer.remote.listSessions(channel.id)
        for (const id of await store.transact(({ chatList }) => chatList.adopt(channel.id, sessions)))
          this.conversations.membersChanged(id)
      },
    })
  }

  #warnAboutAgent(): void {
    for (const warning of agentWarnings(this.services.config)) this.log.warn(warning)
  }

  async #stop(): Promise<void> {
    const { config, store, socketFolder } = this.services
    this.#chores.stop()
    this.#channels.close()
    this.#scheduler.stop()
    await this.conversations.stop(config.gateway.shutdownGraceMs)
    await this.services.cluster?.stop()
    await this.#channels.stop()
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
