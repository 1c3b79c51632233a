import { type ErrorData, GatewayError } from '../base/errors.js'
import { MINUTE, SECOND } from '../base/time.js'

export interface RestartPolicy {
  floorMs: number
  ceilingMs: number
  /** The share by which a delay is made longer at random. */
  jitter: number
  /** More crashes than this within the period, and restarting is given up. */
  maxRestarts: number
  periodMs: number
}

export const RESTART_POLICY: RestartPolicy = {
  floorMs: 25,
  ceilingMs: 30 * SECOND,
  jitter: 0.2,
  maxRestarts: 10,
  periodMs: 5 * MINUTE,
}

export interface AfterCrash {
  /** When the crashes that still count happened, this one included. */
  crashes: number[]
  /** Absent if restarting is given up. */
  delayMs?: number
}

export function afterCrash(
  earlier: readonly number[],
  now = Date.now(),
  random = Math.random(),
  policy = RESTART_POLICY,
): AfterCrash {
  const crashes = [...earlier.filter((at) => now - at < policy.periodMs), now]
  if (crashes.length > policy.maxRestarts) return { crashes }
  const backoff = Math.min(policy.ceilingMs, policy.floorMs * 2 ** (crashes.length - 1))
  return { crashes, delayMs: Math.round(backoff * (1 + policy.jitter * random)) }
}

/** The cause of a thread's end when the operator asked for it. It never counts towards giving up. */
export const FORCED = { code: 'RESTART_FORCED', message: 'The operator forced a restart.' }

/** Like `afterCrash`, for a thread: one whose end was forced is started again at once. */
export const afterThreadEnd = (cause: ErrorData, earlier: number[]): AfterCrash =>
  cause === FORCED ? { crashes: earlier, delayMs: 0 } : afterCrash(earlier)

export const STOPPED = { code: 'STOPPED', message: 'It was stopped.' }

export const gatewayStopping = (): GatewayError => new GatewayError('GATEWAY_STOPPING', 'The gateway is stopping.')
