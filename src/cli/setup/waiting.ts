import { setTimeout as sleep } from 'node:timers/promises'
import { GatewayError } from '../../base/errors.js'

const LOOK_AGAIN_MS = 50

export const interrupted = (): GatewayError => new GatewayError('INTERRUPTED', 'Stopped. The config is unchanged.')

/** While `work` runs, Ctrl-C aborts its signal, so that it can end what it has started. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interruption = new AbortController()
  const interrupt = (): void => interruption.abort(interrupted())
  process.once('SIGINT', interrupt)
  try {
    return await work(interruption.signal)
  } finally {
    process.off('SIGINT', interrupt)
  }
}

/** For what shows only in a gateway's store. */
export async function until<Found>(
  look: () => Found | Promise<Found>,
  signal: AbortSignal,
): Promise<NonNullable<Found>> {
  for (; ; await sleep(LOOK_AGAIN_MS)) {
    signal.throwIfAborted()
    const found = await look()
    if (found) return found
  }
}
