// One gateway with all six channels, the fakes behind them, and the people in front.
import { setTimeout as sleep } from 'node:timers/promises'
import { Gateway } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { isStruckInTransit } from './causes.js'
import { HttpChat, PhoneChat, SocketChat, WhatsappChat } from './chats.js'
import { hasItsFile, runsIn } from './jobs.js'
import { CHANNELS, MERGING, PLATFORM_NAMES } from './plan.js'

const LOOK_MS = { http: 100, others: 20 }

/** The defaults, but for waits of minutes, and for merging on some channels. */
function configure(config, home, fakes, people) {
  config.gateway = { maxConcurrentSessions: 0, sessionThreads: 2, turnTimeoutMs: 4000, cancelGraceMs: 300 }
  config.policy = { approvalTimeoutMs: 45_000 }
  config.protocol.agent = { ...home.agent('merges'), sessionsPerProcess: 50 }
  for (const [id, fake] of Object.entries(fakes)) {
    const keys = { allowFrom: people[id], rateLimitMax: 0, maxDeliveryAttempts: 10 }
    config.channels.push({ ...fake.channel, id, ...keys, ...(!MERGING.includes(id) && { mergeDebounceMs: 0 }) })
    Object.assign(home.env, fake.env)
  }
}

export class World {
  fakes = {}
  /** By channel. */
  chats = {}
  jobOfHandle = new Map()
  leftOver = []
  surprises = []
  /** Each fault, with when it began and when it was over. */
  strikes = []
  over = false
  #up = false
  #jobCount = 0
  #looking = []

  /** Of `t` it needs only `teardown`. */
  static async start(t, chatsEach) {
    const world = new World()
    const numbers = Array.from({ length: chatsEach }, (_, n) => n + 1)
    const people = {}
    for (const name of PLATFORM_NAMES) {
      const fake = await PLATFORMS[name].start()
      world.fakes[name] = fake
      people[name] = numbers.map((n) => fake.user(n))
      const Chat = name === 'whatsapp' ? WhatsappChat : PhoneChat
      world.chats[name] = people[name].map((user) => new Chat(world, name, user))
      fake.events.on('delivered', (handle) => world.jobOfHandle.get(handle)?.handedOutAt.push(Date.now()))
    }
    // Reports differ on whether WeChat repeats what a poll has not confirmed, so every second chat meets each kind.
    for (const chat of world.chats.wechat.filter((_, n) => n % 2 === 1)) chat.hasGap = true
    world.fakes.wechat.switches.replay = world.chats.wechat.filter(({ hasGap }) => !hasGap).map(({ user }) => user)
    world.chats.http = numbers.map((n) => new HttpChat(world, 'http', `chat${n}`))
    world.chats.ws = numbers.map((n) => new SocketChat(world, 'ws', `chat${n}`))
    world.gateway = Gateway.create(t, (config, { home }) => configure(config, home, world.fakes, people))
    world.home = world.gateway.home
    world.home.cleanups.unshift(...Object.values(world.fakes).map((fake) => fake.close))
    world.home.cleanups.push(() => world.#stopLooking())
    world.gateway.allowSabotage()
    await world.#startGateway()
    await Promise.all(CHANNELS.map((channel) => world.online(channel)))
    world.#looking = world.everyChat.map((chat) => world.#keepLooking(chat))
    return world
  }

  get everyChat() {
    return Object.values(this.chats).flat()
  }

  write(chat, kind, { calm = false } = {}) {
    const job = { name: `job${++this.#jobCount}`, kind, calm, writtenAt: Date.now(), handedOutAt: [] }
    chat.jobs.push(job)
    chat.open.push(job)
    chat.write(job)
    return job
  }

  /** Gives nothing if `request` fails, or while the gateway is away and its ports are not its own. */
  async whileUp(request) {
    return this.#up ? request().catch(() => undefined) : undefined
  }

  online(channel, restartsBefore = -1) {
    return this.gateway.actorWhen(
      `channel/${channel}`,
      ({ activity, restarts }) => activity === 'online' && restarts > restartsBefore,
    )
  }

  /** `strike` may resolve with the `pid` or the `channel` that it ended, or with `restartedAt`. */
  async record(fault, strike) {
    const from = Date.now()
    const { pid, channel, restartedAt } = (await strike()) ?? {}
    this.strikes.push({ fault, from, to: Date.now(), pid, channel, restartedAt })
  }

  /** Resolves, once the gateway is up again, with the moment at which it was started. */
  async killAndRestart() {
    this.#up = false
    await this.gateway.kill('SIGKILL')
    const orphans = this.home.pids()
    const startedAt = performance.now()
    await this.#startGateway()
    this.leftOver.push(...this.home.pids().filter((pid) => orphans.includes(pid)))
    return startedAt
  }

  /** How many messages of the last `ms` still wait for their end. */
  waiting(ms) {
    const since = Date.now() - ms
    return this.everyChat.flatMap(({ open }) => open.filter(({ writtenAt }) => writtenAt > since)).length
  }

  /** Tells which jobs were merged. */
  markTurns() {
    const turns = new Map(runsIn(this.home.journal()).map(({ name, turn }) => [name, turn]))
    for (const job of this.everyChat.flatMap(({ jobs }) => jobs)) job.turn = turns.get(job.name)
  }

  /** The one look inside: only the store can tell a message that never arrived from one that was lost later. */
  async markIntake() {
    for (const chat of this.chats.wechat) {
      const binding = await this.gateway.call('store', 'bindings', 'find', [chat.id])
      const history = binding && (await this.gateway.call('store', 'history', 'of', [chat.id, binding.conversation]))
      const stored = new Set(JSON.stringify(history?.messages ?? []).match(/\bjob\d+/g))
      for (const job of chat.jobs) {
        job.stored ||= stored.has(job.name)
        job.struckInTransit = isStruckInTransit(job, this.strikes)
      }
    }
  }

  /** Also where nothing is awaited. */
  async lookEverywhere() {
    const chats = this.everyChat.filter((chat) => !(chat instanceof SocketChat))
    for (const chat of chats) await chat.look({ anyway: true })
  }

  /** Stops the gateway, and returns all that was seen as plain data. */
  async finish() {
    await this.#stopLooking()
    await this.lookEverywhere()
    await this.gateway.kill('SIGTERM')
    const crashes = this.gateway.logs.filter(({ level, msg }) => level >= 50 && !/sabotage|forced a restart/.test(msg))
    return {
      chats: this.everyChat.map(({ id, channel, merges, hasGap, jobs, seen, streamed, shown, lastFailureAt }) => {
        const texts = shown.map(({ text }) => text)
        return { id, channel, merges, hasGap, jobs, seen, streamed, lastFailureAt, texts }
      }),
      runs: runsIn(this.home.journal()).map((run) => ({ ...run, fileIntact: hasItsFile(run) })),
      strikes: this.strikes,
      leftOver: [...this.leftOver, ...this.home.pids()],
      unprovoked: [...crashes.map(({ actor, msg }) => `${actor}: ${msg}`), ...this.surprises],
      violations: Object.values(this.fakes).flatMap(({ violations }) => violations),
    }
  }

  async #startGateway() {
    await this.gateway.start()
    this.#up = true
  }

  async #keepLooking(chat) {
    while (!this.over) {
      await chat.look()
      await sleep(LOOK_MS[chat.channel] ?? LOOK_MS.others)
    }
  }

  async #stopLooking() {
    this.over = true
    await Promise.all(this.#looking)
  }
}
