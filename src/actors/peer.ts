import type { Transferable } from 'node:worker_threads'
import { type Endpoint, expose, transferHandlers, wrap } from 'comlink'
import { type ErrorData, fromErrorData, toErrorData } from '../base/errors.js'
import { MINUTE } from '../base/time.js'
import { Link, type Port } from './link.js'
import type { ActorRef } from './mailbox.js'
import { PendingCalls } from './pending-calls.js'

/** The methods of an object in another thread. */
export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Answer
    ? (...args: Args) => Promise<Awaited<Answer>>
    : never
}

/** What one end of a pair of peers takes: messages, and calls that want an answer. */
export interface Side {
  message: { type: string }
  api: object
}

export interface Handlers<Self extends Side> {
  receive(message: Self['message']): void
  api: Self['api']
}

type ComlinkFrame = { type: 'comlink-call' | 'comlink-answer'; data: unknown }
type Method = (...args: unknown[]) => Promise<unknown>

// Comlink's own handler drops an error's code.
Object.assign(transferHandlers.get('throw') ?? {}, {
  serialize: ({ value }: { value: unknown }) => [toErrorData(value), []],
  deserialize(data: ErrorData): never {
    throw fromErrorData(data)
  },
})

/** Another thread. Messages, calls and answers share one link, so they keep their order among each other. */
export class Peer<Self extends Side, Other extends Side> implements ActorRef<Other['message']> {
  /** Calls that may take a minute. */
  readonly remote: Remote<Other['api']>
  readonly #name: string
  readonly #link: Link<Other['message'] | ComlinkFrame, Self['message'] | ComlinkFrame>
  readonly #pending = new PendingCalls()
  readonly #comlinkListeners = new Map<string, (event: { data: unknown }) => void>()
  readonly #comlinkProxy: Record<string, Method>

  constructor(name: string, port: Port, handlers: Handlers<Self>) {
    this.#name = name
    this.#link = new Link(port, (message) => {
      const listener = this.#comlinkListeners.get(message.type)
      if (listener) listener(message as ComlinkFrame)
      else handlers.receive(message)
    })
    expose(handlers.api, this.#endpoint('comlink-call', 'comlink-answer'))
    this.#comlinkProxy = wrap(this.#endpoint('comlink-answer', 'comlink-call')) as never
    this.remote = this.within(MINUTE)
  }

  get backlog(): number {
    return this.#link.backlog
  }

  tell(message: Other['message'], transfer?: readonly Transferable[]): void {
    this.#link.tell(message, transfer)
  }

  /** Calls with a deadline of their own. */
  within(deadlineMs: number): Remote<Other['api']> {
    return methodsByName((name) => {
      const method = this.#comlinkProxy[name] as Method
      return (...args) => this.#pending.watch(this.#name, deadlineMs, () => method(...args))
    })
  }

  /** Sends what waits without awaiting the end of the tick, for a thread that is about to end. */
  flush(): void {
    this.#link.flush()
  }

  /** Calls under way reject, and so do later ones. */
  close(): void {
    this.#link.close()
    this.#pending.close()
  }

  #endpoint(incoming: ComlinkFrame['type'], outgoing: ComlinkFrame['type']): Endpoint {
    return {
      postMessage: (data: unknown) => this.#link.tell({ type: outgoing, data }),
      addEventListener: (_event: string, listener: unknown) => this.#comlinkListeners.set(incoming, listener as never),
      removeEventListener: () => {},
    }
  }
}

/** An object whose members are made when they are first used. */
export function methodsByName<Api>(make: (name: string) => Method | object): Api {
  const made: Record<string, unknown> = Object.create(null)
  return new Proxy(made, {
    get(_made, name: string) {
      // With a `then`, the object could not be the result of a promise.
      if (name !== 'then') made[name] ??= make(name)
      return made[name]
    },
  }) as Api
}
