import { GatewayError, messageOf } from '../../base/errors.js'
import type { Failure } from './connector.js'

/** Read by shape, as a third party's connector may have its own copy of `PlatformError`. */
export const failureOf = (error: unknown): Failure =>
  (Object(error) as { failure?: Failure }).failure ?? { type: 'retry' }

export const mayPass = ({ type }: Failure): boolean => type === 'retry' || type === 'rate-limited'

export const needsAPerson = ({ type }: Failure): boolean => type === 'needs-login' || type === 'needs-operator'

/** Gives a failure that only a person can fix the code by which the supervisor knows it. */
export function forSupervisor(error: unknown): unknown {
  const failure = failureOf(error)
  if (!needsAPerson(failure)) return error
  return new GatewayError(failure.type === 'needs-login' ? 'NEEDS_LOGIN' : 'NEEDS_OPERATOR', messageOf(error))
}
