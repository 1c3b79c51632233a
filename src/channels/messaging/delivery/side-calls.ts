import { messageOf } from '../../../base/errors.js'
import { failureOf } from '../failures.js'
import type { Route } from './route.js'

/** For a call outside the ledger. It is not worth a retry, but a wait that it was asked for holds for the whole chat. */
export function noteSideFailure({ clock, line, chat }: Route, error: unknown): void {
  const failure = failureOf(error)
  if (failure.type === 'rate-limited') clock.obey(failure.retryAfterMs)
  line.context.log.debug(messageOf(error), { chat })
}
