// When a schedule runs. Nothing here reads the clock.
import { Cron } from 'croner'
import { DAY, MINUTE } from '../../base/time.js'
import { plain, readDelay, readWallTime, type WallTime } from './typed-times.js'

export const MIN_GAP_MINUTES = 5
export const MAX_DAYS_AHEAD = 366
/** More than a day holds at the smallest gap, so every gap of an expression is among them. */
const RUNS_CHECKED = 300

export type Kind = 'in' | 'at' | 'cron'

export interface Timing {
  dueAt: number
  cron?: string
}

export type Problem = Kind | 'past' | 'tooFar' | 'tooOften' | 'never'

/** Without a zone, the machine's. */
export interface Clock {
  now: number
  timeZone: string | undefined
}

export const isKind = (word: string): word is Kind => ['in', 'at', 'cron'].includes(word)

export function nextRun(pattern: string, after: number, timezone: string | undefined): number | undefined {
  return new Cron(pattern, { timezone, mode: '5-part' }).nextRun(new Date(after))?.getTime()
}

/** What cannot be read at all has its own kind for a problem. */
export function timingOf(kind: Kind, typed: string, clock: Clock): Timing | Problem {
  const text = plain(typed)
  try {
    if (kind === 'cron') return recurring(text, clock)
    const dueAt = kind === 'in' ? afterDelay(readDelay(text), clock) : atWallTime(readWallTime(text), clock)
    if (dueAt === undefined) return kind
    return dueAt <= clock.now ? 'past' : dueAt > clock.now + MAX_DAYS_AHEAD * DAY ? 'tooFar' : { dueAt }
  } catch {
    // Croner refuses an expression or a date in its own terms; an example helps more.
    return kind
  }
}

/** `2027-01-04 09:00 (Asia/Shanghai)`, which reads the same in every language. */
export function momentOf(at: number, timeZone: string | undefined): string {
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' })
  return `${format.format(at)} (${timeZone ?? format.resolvedOptions().timeZone})`
}

const afterDelay = (ms: number | undefined, { now }: Clock): number | undefined => ms && now + ms

function atWallTime(time: WallTime | undefined, { now, timeZone }: Clock): number | undefined {
  if (!time) return undefined
  const { date, hour, minute } = time
  if (!date) return nextRun(`${minute} ${hour} * * *`, now, timeZone)
  const clock = [hour, minute, 0].map((part) => String(part).padStart(2, '0')).join(':')
  return nextRun(`${date}T${clock}`, now, timeZone) ?? now
}

function recurring(cron: string, { now, timeZone }: Clock): Timing | Problem {
  // Croner takes anything with a colon for a date.
  if (cron.includes(':')) return 'cron'
  const dueAt = nextRun(cron, now, timeZone)
  if (!dueAt) return 'never'
  const runs = new Cron(cron, { utcOffset: 0 }).nextRuns(RUNS_CHECKED, new Date(now)).map(Number)
  const isCrowded = runs.some((at, index) => at - (runs[index - 1] ?? 0) < MIN_GAP_MINUTES * MINUTE)
  return isCrowded ? 'tooOften' : { dueAt, cron }
}
