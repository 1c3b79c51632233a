import { startHeartbeat, type Vitals } from '../actors/vitals.js'
import { messageOf } from '../base/errors.js'
import { HOUR, SECOND } from '../base/time.js'
import type { Gateway } from './gateway.js'
import { clean } from './housekeeping.js'

/** What the supervisor does at intervals: it takes its own pulse, logs the metrics, and clears away what has expired. */
export class Chores {
  vitals: Vitals = { heapMb: 0, loopDelayMs: 0 }
  readonly #gateway: Gateway
  #timers: NodeJS.Timeout[] = []

  constructor(gateway: Gateway) {
    this.#gateway = gateway
  }

  /** At the intervals of the current config, in place of any earlier ones. */
  start(): void {
    const { services, terminals } = this.#gateway
    const { metricsIntervalMs, fileTtlMs } = services.config.gateway
    this.stop()
    this.#timers = [
      startHeartbeat((vitals) => {
        this.vitals = vitals
      }),
      this.#every(metricsIntervalMs, () => this.#logMetrics()),
      this.#every(Math.min(HOUR / 6, Math.max(SECOND, fileTtlMs / 2)), () =>
        Promise.all([clean(services), terminals.sweep()]),
      ),
    ]
  }

  stop(): void {
    for (const timer of this.#timers.splice(0)) clearInterval(timer)
  }

  #every(ms: number, chore: () => Promise<unknown>): NodeJS.Timeout {
    // One that is under way when the gateway stops finds the store closed, which is no news.
    const report = (error: unknown): void => {
      if (this.#timers.length > 0) this.#gateway.log.warn(messageOf(error))
    }
    return setInterval(() => chore().catch(report), ms)
  }

  async #logMetrics(): Promise<void> {
    const { actors, outbox, agentProcesses } = await this.#gateway.status()
    const figures = actors.map(({ name, mailbox, restarts, heapMb, loopDelayMs }) => ({
      name,
      mailbox,
      restarts,
      heapMb,
      loopDelayMs,
    }))
    this.#gateway.log.info('metrics', { actors: figures, outbox, agentProcesses })
  }
}
