import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { MINUTE, SECOND } from '../base/time.js'
import { channelOf, TERMINAL } from '../chat/messages.js'
import type { Schedule } from '../store/schedules.js'
import type { Gateway } from './gateway.js'
import { OPERATOR } from './posting.js'

/** A timer stands still while the machine sleeps, and knows nothing of a clock that is set. */
const LONGEST_WAIT_MS = MINUTE
const FIRST_RETRY_MS = SECOND

/** Puts each schedule's prompt into its chat's queue when it is due. Without schedules it has no timer. */
export class Scheduler {
  readonly #gateway: Gateway
  readonly #log: Log
  readonly #since = Date.now()
  /** Each is seen to by itself, so that a channel which is down holds up only its own. */
  readonly #underWay = new Set<number>()
  #timer: NodeJS.Timeout | undefined
  #running = false

  constructor(gateway: Gateway) {
    this.#gateway = gateway
    this.#log = gateway.services.logs.of('scheduler')
  }

  start(): void {
    this.#running = true
    this.#gateway.services.store.after('schedules.add', this.#look)
    this.#look()
  }

  stop(): void {
    this.#running = false
    clearTimeout(this.#timer)
  }

  readonly #look = (): void => {
    if (!this.#running) return
    const { schedules } = this.#gateway.services.store.tables
    const now = Date.now()
    for (const schedule of schedules.dueBy(now)) if (!this.#underWay.has(schedule.id)) void this.#seeTo(schedule)
    const next = schedules.firstDueAfter(now)
    clearTimeout(this.#timer)
    if (next) this.#timer = setTimeout(this.#look, Math.min(next - now, LONGEST_WAIT_MS))
  }

  async #seeTo(schedule: Schedule): Promise<void> {
    this.#underWay.add(schedule.id)
    for (let retryMs = FIRST_RETRY_MS; this.#running; retryMs = Math.min(2 * retryMs, LONGEST_WAIT_MS)) {
      try {
        await this.#run(schedule)
        break
      } catch (error) {
        if (retryMs === FIRST_RETRY_MS) this.#log.warn(`Schedule ${schedule.id} has to wait. ${messageOf(error)}`)
        await sleep(retryMs, undefined, { ref: false })
      }
    }
    this.#underWay.delete(schedule.id)
    this.#look()
  }

  async #run(schedule: Schedule): Promise<void> {
    const { id, chat, creator, cron, dueAt } = schedule
    const { channels, conversations, services } = this.#gateway
    const channel = channels.find(({ config }) => config.id === channelOf(chat))
    if (!channel) return this.#end(schedule, 'its channel is no longer in the config')
    const role = [OPERATOR.id, TERMINAL].includes(creator.id) ? OPERATOR.role : await channel.roleOf(creator)
    if (!role) return this.#end(schedule, `${creator.id} is no longer admitted`)

    // Counted from now, so that however many runs were missed, this one stands for them all.
    const nextAt = cron
      ? (await import('../sessions/schedules/timing.js')).nextRun(cron, Date.now(), services.config.gateway.timeZone)
      : undefined
    if (!this.#running) return
    const run = { role, nextAt, missed: dueAt < this.#since }
    const conversation = await services.store.transact(({ schedules }) => schedules.run(id, run))
    this.#log.info(conversation ? 'Queued a scheduled prompt' : 'Skipped a scheduled prompt', { schedule: id, chat })
    if (conversation) conversations.onQueued(conversation)
  }

  async #end({ id, chat }: Schedule, why: string): Promise<void> {
    await this.#gateway.services.store.transact(({ schedules }) => schedules.remove(id))
    this.#log.warn(`Removed schedule ${id}, because ${why}.`, { chat })
  }
}
