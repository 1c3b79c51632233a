/** Settles as `work` does, or rejects with `late()` once `ms` have passed. The work itself goes on. */
export function withDeadline<T>(work: Promise<T>, ms: number, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), ms)
    void work.then(resolve, reject).then(() => clearTimeout(timer))
  })
}

/** Whether `work` succeeded within `ms`. */
export function succeedsWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return withDeadline(work, ms, () => new Error('late')).then(
    () => true,
    () => false,
  )
}

/** Settles as `work` does, or rejects once `signal` aborts. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort, { once: true })
    void work.then(resolve, reject).then(() => signal.removeEventListener('abort', abort))
  })
}

export interface Deferred<T> {
  promise: Promise<T>
  resolve(value: T): void
  reject(reason: unknown): void
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred<T = void>(): Deferred<T> {
  const settlers = {} as Omit<Deferred<T>, 'promise'>
  const promise = new Promise<T>((resolve, reject) => Object.assign(settlers, { resolve, reject }))
  return { promise, ...settlers }
}
