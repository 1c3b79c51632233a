import { HOUR, MINUTE, SECOND } from '../../base/time.js'

/** A length of time, rounded in the unit that suits it. */
export function spanOf(ms: number, [seconds, minutes, hours]: [string, string, string]): string {
  if (ms < 2 * MINUTE) return `${Math.max(1, Math.round(ms / SECOND))}${seconds}`
  return ms < 2 * HOUR ? `${Math.round(ms / MINUTE)}${minutes}` : `${Math.round(ms / HOUR)}${hours}`
}
