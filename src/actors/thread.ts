// The parent's end of a worker thread. The worker's end is in parent.ts.
import { createInterface } from 'node:readline'
import { Worker } from 'node:worker_threads'
import { type ErrorData, toErrorData } from '../base/errors.js'
import type { LogRecord } from '../base/log.js'
import { deferred, succeedsWithin } from '../base/promises.js'
import { type Handlers, Peer, type Side } from './peer.js'
import { HEARTBEAT_MS, type Vitals } from './vitals.js'

/** What every worker tells its parent, apart from its own messages. */
export type SystemMessage =
  | { type: 'system-heartbeat'; vitals: Vitals }
  | { type: 'system-loaded' }
  | { type: 'system-log'; record: LogRecord }
  | { type: 'system-crash'; error: ErrorData }

export type ExitOrder = { type: 'system-exit' }

export interface ThreadOptions {
  name: string
  entry: URL
  data: unknown
  memoryLimitMb: number
  log(record: LogRecord): void
}

/** Loading a library blocks a thread, and on an overloaded machine for long. */
const MAX_MISSED_HEARTBEATS = { loading: 120, loaded: 8 }

const EXIT_DEADLINE_MS = 1000

/** Short-lived messages need no more, and V8's default costs each thread tens of megabytes. */
const YOUNG_GENERATION_MB = 12

export class Thread<Self extends Side, Other extends Side> {
  readonly id: number
  readonly peer: Peer<Self, { api: Other['api']; message: Other['message'] | ExitOrder }>
  /** Resolves with the cause, once the thread is gone and all that it sent has been handled. */
  readonly ended: Promise<ErrorData>
  vitals: Vitals = { heapMb: 0, loopDelayMs: 0 }
  readonly #worker: Worker
  readonly #options: ThreadOptions
  #cause: ErrorData | undefined
  #missedHeartbeats = 0
  #phase: keyof typeof MAX_MISSED_HEARTBEATS = 'loading'

  constructor(options: ThreadOptions, handlers: Handlers<Self>) {
    this.#options = options
    // The memory limit is not a resource limit: one large allocation past that would abort the whole process.
    const worker = new Worker(options.entry, {
      name: options.name,
      workerData: options.data,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
      execArgv: [],
      stdout: true,
      stderr: true,
    })
    this.#worker = worker
    this.id = worker.threadId
    this.peer = new Peer(options.name, worker, {
      api: handlers.api,
      receive: (message) =>
        message.type.startsWith('system-') ? this.#onSystem(message as SystemMessage) : handlers.receive(message),
    })
    // What libraries print may hold anything, so it is shown only on request.
    for (const input of [worker.stdout, worker.stderr]) {
      createInterface({ input }).on('line', (message) => options.log({ level: 'debug', message, fields: {} }))
    }

    // Beats are counted, not timed, so that a machine that slept or a parent that stalled does not condemn the thread.
    const watchdog = setInterval(() => {
      const limit = MAX_MISSED_HEARTBEATS[this.#phase]
      if (++this.#missedHeartbeats < limit) return
      void this.end({ code: 'THREAD_BLOCKED', message: `It gave no sign of life for ${limit} s.` })
    }, HEARTBEAT_MS)
    const ended = deferred<ErrorData>()
    this.ended = ended.promise
    worker.on('error', (error) => {
      this.#cause ??= toErrorData(error)
    })
    worker.once('exit', (status) => {
      clearInterval(watchdog)
      this.peer.close()
      ended.resolve(this.#cause ?? { message: `Its thread exited with status ${status}.` })
    })
  }

  /** Ends the thread, which finishes nothing that it is waiting for. */
  async end(cause: ErrorData): Promise<void> {
    this.#cause ??= cause
    // `terminate` can strike inside Node's own code, such as the opening of a file, and that aborts the whole process.
    // So it is kept for a thread that takes no messages.
    this.peer.tell({ type: 'system-exit' })
    if (!(await succeedsWithin(this.ended, EXIT_DEADLINE_MS))) await this.#worker.terminate()
    await this.ended
  }

  #onSystem(message: SystemMessage): void {
    switch (message.type) {
      case 'system-heartbeat':
        return this.#onHeartbeat(message.vitals)
      case 'system-loaded':
        this.#phase = 'loaded'
        this.#missedHeartbeats = 0
        return
      case 'system-log':
        return this.#options.log(message.record)
      case 'system-crash':
        return void this.end(message.error)
    }
  }

  #onHeartbeat(vitals: Vitals): void {
    this.#missedHeartbeats = 0
    this.vitals = vitals
    const limit = this.#options.memoryLimitMb
    if (vitals.heapMb <= limit) return
    void this.end({ code: 'THREAD_BLOATED', message: `It used ${vitals.heapMb} MB, past its limit of ${limit} MB.` })
  }
}
