import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type ErrorData, fromErrorData, messageOf } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { type Deferred, deferred } from '../base/promises.js'
import { MINUTE, SECOND } from '../base/time.js'
import type { ChannelStatus, ChannelSupervisorSide, Wishes } from '../channels/contract.js'
import { isMessaging } from '../channels/registry.js'
import type { Chat, Sender } from '../chat/messages.js'
import type { ChannelConfig, Config } from '../config/config.js'
import { gatewayFolder } from '../os/home.js'
import { commandMenu } from '../sessions/commands/table.js'
import { LoginDesk } from './login-desk.js'
import { afterThreadEnd, FORCED, STOPPED } from './restart-policy.js'
import type { Services } from './services.js'
import { type ChannelThread, spawnThread } from './spawn-thread.js'
import { type ActorState, type ActorStatus, INSPECT_DEADLINE_MS } from './status.js'

const STOP_DEADLINE_MS = 5 * SECOND
/** A channel that has crashed too often is left alone for this long. */
const REST_MS = 10 * MINUTE
/** Failures that a restart cannot fix. */
const NEEDS_A_PERSON = ['NEEDS_LOGIN', 'NEEDS_OPERATOR', 'STATE_FILE_UNREADABLE', 'PROXY_INVALID']

/** What a channel's thread takes from the rest of the config. */
const sharedSettings = ({ gateway }: Config) => ({
  logLevel: gateway.logLevel,
  maxFileBytes: gateway.maxFileBytes,
  mediaRoot: gateway.mediaTempDir,
  commands: commandMenu(gateway.language),
})

export const runsAlike = (id: string, ...configs: [Config, Config]): boolean => {
  const [one, other] = configs.map((config) => [
    config.channels.find((channel) => channel.id === id),
    sharedSettings(config),
    config.gateway.threadMemoryLimitMb,
  ])
  return isDeepStrictEqual(one, other)
}

/** Keeps one channel running in a thread of its own. */
export class ChannelChild {
  readonly name: string
  /** A new one counts from the next start. */
  config: ChannelConfig
  /** The operator has stopped it, so a reload does not start it. */
  switchedOff = false
  /** What the channel last said of itself. */
  reported: ChannelStatus | undefined
  readonly login: LoginDesk
  readonly #services: Services
  readonly #api: ChannelSupervisorSide['api']
  readonly #log: Log
  #thread: ChannelThread | undefined
  #state: ActorState = 'stopped'
  #logged: ChannelStatus | undefined
  #failure: string | undefined
  #starting: Deferred<void> = deferred()
  #wishes: Wishes = {}
  #restarts = 0
  #crashes: number[] = []
  #timer: NodeJS.Timeout | undefined

  constructor(
    services: Services,
    config: ChannelConfig,
    api: Omit<ChannelSupervisorSide['api'], 'showLoginStep' | 'askDigits'>,
  ) {
    this.name = `channel/${config.id}`
    this.config = config
    this.#services = services
    this.login = new LoginDesk(services.operator?.atLogin(config.id))
    this.#api = {
      ...api,
      showLoginStep: (step) => this.login.show(step),
      askDigits: (wrongBefore) => this.login.askDigits(wrongBefore),
    }
    this.#log = services.logs.of(this.name)
  }

  /** Settles with this attempt. After a failure, restarts follow all the same. */
  start(wishes: Wishes = {}): Promise<void> {
    if (this.#thread) return this.#starting.promise
    clearTimeout(this.#timer)
    this.#wishes = wishes
    this.switchedOff = false
    const { config, store, switchboard } = this.#services
    const { id, type } = this.config
    const data = {
      id,
      type,
      settings: this.config,
      ...sharedSettings(config),
      folder: join(gatewayFolder(config.gateway.name), 'channels', id),
      attended: Boolean(wishes.login || this.#services.operator),
      wishes,
      previousPort: this.reported?.port,
      repliesBefore: store.tables.outbox.latestSeq(),
    }
    const thread: ChannelThread = spawnThread(
      this.#services,
      this.name,
      { kind: 'channel', data },
      { api: this.#api, receive: this.#receive },
    )
    switchboard.addChannel(id, thread)
    void thread.ended.then((cause) => this.#onEnded(cause))
    this.#thread = thread
    if (isMessaging(this.config)) this.#log.info('Connecting')
    this.#state = 'starting'
    this.#starting = deferred()
    return this.#starting.promise
  }

  async stop(): Promise<void> {
    clearTimeout(this.#timer)
    const thread = this.#thread
    const wasRunning = this.#state === 'running'
    this.#state = thread ? 'stopping' : 'stopped'
    if (wasRunning)
      await thread?.peer
        .within(STOP_DEADLINE_MS)
        .stop()
        .catch(() => {})
    await thread?.end(STOPPED)
  }

  /** Starts it, also if it has failed or is resting. */
  async switchOn(): Promise<void> {
    this.#crashes = []
    await this.start()
  }

  async switchOff(): Promise<void> {
    this.switchedOff = true
    await this.stop()
    this.#log.info('Stopped by the operator')
  }

  async restart(force: boolean): Promise<void> {
    this.#crashes = []
    if (force && this.#thread) {
      await this.#thread.end(FORCED)
    } else {
      await this.stop()
      this.#restarts++
    }
    await this.start()
  }

  /** What a sender's role is now; `undefined` is a stranger. Rejects while the channel cannot tell. */
  async roleOf(sender: Sender): Promise<Sender['role'] | undefined> {
    if (!this.#thread) throw new Error(`${this.name} is not running.`)
    return this.#thread.peer.within(MINUTE).roleOf(sender)
  }

  async retrySends(chat: Chat): Promise<boolean> {
    return (await this.#thread?.peer.remote.retrySends(chat)) ?? false
  }

  async status(): Promise<ActorStatus> {
    const thread = this.#thread
    const waiting = await thread?.peer
      .within(INSPECT_DEADLINE_MS)
      .inspect()
      .catch(() => 0)
    const running = this.#state === 'running'
    return {
      name: this.name,
      parent: 'supervisor',
      state: this.#state,
      threadId: thread?.id ?? null,
      restarts: this.#restarts,
      mailbox: (waiting ?? 0) + (thread?.peer.backlog ?? 0),
      activity: running ? this.reported?.connection : undefined,
      detail: running ? this.reported?.detail : this.#failure,
      url: this.reported?.url,
      ...thread?.vitals,
    }
  }

  readonly #receive = (message: ChannelSupervisorSide['message']): void => {
    switch (message.type) {
      case 'started':
        if (this.#state === 'starting') this.#state = 'running'
        this.#failure = undefined
        return this.#starting.resolve()
      case 'status':
        return this.#onStatus(message.status)
      case 'secret':
        return this.#services.secrets.add(message.secret)
      case 'delivered':
        return void this.#services.store
          .transact(({ outbox }) => outbox.markDelivered(message.chat, message.seq), false)
          .catch((error) => this.#log.warn(messageOf(error)))
    }
  }

  #onStatus(status: ChannelStatus): void {
    const { connection, detail, url } = status
    const offered = this.reported?.access?.pairingCode
    const changed = connection !== this.#logged?.connection || detail !== this.#logged.detail
    this.#logged = status
    this.reported = { ...status, detail: detail && this.#services.secrets.redactor.redact(detail) }
    const { pairingCode } = status.access ?? {}
    if (pairingCode && pairingCode !== offered) this.#offerPairing(pairingCode)
    if (!changed) return
    if (connection === 'online') this.#log.info(url ? `Listening on ${url}` : 'Connected')
    else if (detail) this.#log.warn(detail)
  }

  #offerPairing(code: string): void {
    const { operator } = this.#services
    if (operator) operator.offerPairing(this.config.id, code)
    else
      this.#log.warn(
        `Nobody owns this channel yet. "tia-gateway access pair ${this.config.id}" gives the code to pair with.`,
      )
  }

  #onEnded(cause: ErrorData): void {
    this.#thread = undefined
    this.login.clear()
    // The next thread's first report is news, whatever it says.
    this.#logged = undefined
    this.#starting.promise.catch(() => {})
    this.#starting.reject(fromErrorData(cause))
    if (this.#state === 'stopping') {
      this.#state = 'stopped'
      return
    }

    this.#failure = this.#services.secrets.redactor.redact(cause.message)
    if (cause.code === 'RELOAD' || cause.code === 'LOGGED_IN') {
      this.#log.info(cause.message)
      return void this.start({ takeover: cause.code === 'LOGGED_IN' && this.#wishes.takeover }).catch(() => {})
    }
    if (NEEDS_A_PERSON.includes(cause.code ?? '')) {
      this.#state = 'failed'
      return this.#log.error(cause.message, { code: cause.code })
    }
    const { crashes, delayMs } = afterThreadEnd(cause, this.#crashes)
    this.#crashes = crashes
    this.#restarts++
    this.#state = delayMs === undefined ? 'failed' : 'restarting'
    this.#timer = setTimeout(() => this.start().catch(() => {}), delayMs ?? REST_MS)
    // At the first start, this one ends the gateway, which says why.
    if (cause.code === 'LISTEN_FAILED' && !this.reported) return
    const next =
      delayMs === undefined ? `It keeps crashing, so the next try is in ${REST_MS / MINUTE} min.` : 'Restarting it.'
    this.#log.error(`The channel crashed. ${cause.message} ${next}`, { code: cause.code, stack: cause.stack })
  }
}
