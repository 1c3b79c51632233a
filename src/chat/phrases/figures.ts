import { HOUR, MINUTE, SECOND } from '../../base/time.js'

/** A length of time, rounded in the unit that suits it. */
export function spanOf(ms: number, [seconds, minutes, hours]: [string, string, string]): string {
  if (ms < 2 * MINUTE) return `${Math.max(1, Math.round(ms / SECOND))}${seconds}`
  return ms < 2 * HOUR ? `${Math.round(ms / MINUTE)}${minutes}` : `${Math.round(ms / HOUR)}${hours}`
}

export const amountOf = (tokens: number | undefined, usd: number | undefined): string =>
  [tokens !== undefined && `${tokens} tokens`, usd !== undefined && `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`]
    .filter(Boolean)
    .join(', ')

export const sizeOf = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
