import { GatewayError } from '../base/errors.js'

const gone = (callee: string): Error => new GatewayError('ACTOR_GONE', `No answer from ${callee}: it has stopped.`)
const late = (callee: string, ms: number): Error =>
  new GatewayError('ACTOR_TIMEOUT', `No answer from ${callee} within ${ms} ms.`)

/** Sees to it that every call to one callee ends: in its answer, its deadline or the callee's end. */
export class PendingCalls {
  readonly #abandon = new Set<() => void>()
  #closed = false

  watch<Answer>(callee: string, deadlineMs: number, call: () => Promise<Answer>): Promise<Answer> {
    if (this.#closed) return Promise.reject(gone(callee))
    return new Promise((resolve, reject) => {
      const settle =
        <Value>(withValue: (value: Value) => void) =>
        (value: Value): void => {
          clearTimeout(timer)
          this.#abandon.delete(abandon)
          withValue(value)
        }
      const fail = settle(reject)
      const abandon = (): void => fail(gone(callee))
      const timer = setTimeout(() => fail(late(callee, deadlineMs)), deadlineMs)
      this.#abandon.add(abandon)
      call().then(settle(resolve), fail)
    })
  }

  close(): void {
    this.#closed = true
    for (const abandon of this.#abandon) abandon()
  }
}
