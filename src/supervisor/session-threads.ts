import { availableParallelism } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import type { ErrorData } from '../base/errors.js'
import type { SessionSupervisorSide } from '../sessions/contract.js'
import { AgentChildren } from './agent-children.js'
import { afterThreadEnd, STOPPED } from './restart-policy.js'
import type { Services } from './services.js'
import { basisOf, settingsFor } from './session-settings.js'
import { type SessionThread, spawnThread } from './spawn-thread.js'
import { TurnRates } from './turn-rates.js'

const DEFAULT_THREADS = Math.min(4, availableParallelism() - 1)
/** Each thread has its own agent processes, so unless a number is configured, one is filled before another is opened. */
const CONVERSATIONS_BEFORE_NEXT_THREAD = 50
/** Long enough for a conversation to take the warm process, before the next is started or that one let go. */
const REBALANCE_DELAY_MS = 250

/** A session thread, with what it carries. */
export interface Carrier {
  readonly name: string
  readonly thread: SessionThread
  readonly agents: AgentChildren
  readonly conversations: Set<number>
  /** It takes no conversation but its first. */
  readonly exclusive: boolean
  /** What it was started with. */
  readonly basis: unknown
  /** The config has changed since, so it takes no more conversations. */
  outdated?: boolean
  /** Resolves once the thread and all its agent processes are gone. */
  readonly gone: Promise<ErrorData>
}

export interface CarrierListener extends Pick<SessionSupervisorSide['api'], 'finish' | 'requestSlot' | 'makeRoomOn'> {
  onConversationCrashed(conversation: number, error: ErrorData): void
  /** The thread has ended, and its agent processes are being ended. */
  onCarrierLost(carrier: Carrier, cause: ErrorData): void
}

/** Decides which thread a conversation runs on, and keeps the one that the next will get ready for it. */
export class SessionThreads {
  readonly #services: Services
  readonly #listener: CarrierListener
  readonly #rates = new TurnRates()
  readonly #open = new Set<Carrier>()
  /** Those too that have ended, while their agents have not. */
  readonly #all = new Set<Carrier>()
  #spawned = 0
  #crashes: number[] = []
  #timer: NodeJS.Timeout | undefined
  #stopped = false

  constructor(services: Services, listener: CarrierListener) {
    this.#services = services
    this.#listener = listener
  }

  get carriers(): Carrier[] {
    return [...this.#open]
  }

  get agentProcesses(): number {
    return [...this.#all].reduce((sum, { agents }) => sum + agents.count, 0)
  }

  /** Where the next conversation will go. */
  next(): Carrier {
    const configured = this.#services.config.gateway.sessionThreads
    const maxShared = configured === 'each' ? Number.POSITIVE_INFINITY : (configured ?? DEFAULT_THREADS)
    const fillTo = configured ? 1 : CONVERSATIONS_BEFORE_NEXT_THREAD
    const shared = this.carriers.filter(({ exclusive, outdated }) => !exclusive && !outdated)
    const withRoom = shared.find(({ conversations }) => conversations.size < fillTo)
    const [leastLoaded] = shared.toSorted((a, b) => a.conversations.size - b.conversations.size)
    return withRoom ?? (leastLoaded && shared.length >= maxShared ? leastLoaded : this.#spawn(false))
  }

  place(conversation: number, alone: boolean): Carrier {
    const carrier = alone ? this.#spawn(true) : this.next()
    carrier.conversations.add(conversation)
    return carrier
  }

  /** Soon, warms the thread that is next and ends those that are no longer needed. */
  rebalance(delayMs = REBALANCE_DELAY_MS): void {
    if (this.#stopped) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      const next = this.next()
      for (const carrier of this.carriers) {
        if (carrier === next || carrier.conversations.size > 0)
          carrier.thread.peer.tell({ type: 'keep-warm', warm: carrier === next })
        else void this.#end(carrier)
      }
    }, delayMs)
  }

  /** After a reload, returns the threads that it has made outdated. Each ends once its conversations have left. */
  review(): Carrier[] {
    const basis = basisOf(this.#services)
    const outdated = this.carriers.filter((carrier) => !carrier.outdated && !isDeepStrictEqual(carrier.basis, basis))
    for (const carrier of outdated) carrier.outdated = true
    for (const { thread } of this.carriers)
      thread.peer.tell({ type: 'secrets', secrets: this.#services.secrets.masked })
    this.rebalance()
    return outdated
  }

  /** Starts nothing more. */
  freeze(): void {
    this.#stopped = true
    clearTimeout(this.#timer)
  }

  async stop(): Promise<void> {
    this.freeze()
    await Promise.all([...this.#all].map((carrier) => this.#end(carrier)))
  }

  async #end(carrier: Carrier): Promise<void> {
    this.#open.delete(carrier)
    await carrier.thread.end(STOPPED)
    await carrier.gone
  }

  #spawn(exclusive: boolean): Carrier {
    // A copy, so that the thread's agents are started by the config that the thread has.
    const services = { ...this.#services }
    const listener = this.#listener
    const name = `thread/${++this.#spawned}`
    const agents = new AgentChildren(services, (news) => thread.peer.tell(news))
    const thread: SessionThread = spawnThread(
      services,
      name,
      { kind: 'sessions', data: settingsFor(services) },
      {
        api: {
          store: services.store.call,
          finish: listener.finish,
          requestSlot: listener.requestSlot,
          takeTurn: (senderId, limit) => this.#rates.take(senderId, limit),
          spawnAgent: (request) => agents.spawn(request),
          findHost: (...wish) => services.cluster?.place(...wish),
          makeRoomOn: listener.makeRoomOn,
          onHost: (...call) => services.cluster?.onHost(...call),
        },
        receive: (message) =>
          message.type === 'end-agent'
            ? agents.end(message.mark)
            : listener.onConversationCrashed(message.conversation, message.error),
      },
    )
    const gone = thread.ended.then(async (cause) => {
      this.#open.delete(carrier)
      if (cause !== STOPPED) this.#onCrash(carrier, cause)
      await agents.endAll()
      this.#all.delete(carrier)
      return cause
    })
    const carrier: Carrier = {
      name,
      thread,
      agents,
      exclusive,
      gone,
      basis: basisOf(services),
      conversations: new Set(),
    }
    this.#open.add(carrier)
    this.#all.add(carrier)
    services.switchboard.addSessions(thread)
    return carrier
  }

  #onCrash(carrier: Carrier, cause: ErrorData): void {
    this.#services.logs
      .of(carrier.name)
      .error(`A thread of conversations crashed. ${cause.message}`, { code: cause.code, stack: cause.stack })
    this.#listener.onCarrierLost(carrier, cause)
    const { crashes, delayMs } = afterThreadEnd(cause, this.#crashes)
    this.#crashes = crashes
    if (delayMs !== undefined) this.rebalance(delayMs)
  }
}
