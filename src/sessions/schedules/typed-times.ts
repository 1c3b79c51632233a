// Times as people type them. Each reader takes text that is `plain`, and gives `undefined` for what it does not know.
import { DAY, HOUR, MINUTE, SECOND } from '../../base/time.js'

export interface WallTime {
  /** `YYYY-MM-DD`. */
  date?: string
  hour: number
  minute: number
}

const UNITS: [names: string, ms: number][] = [
  ['d|days?|天', DAY],
  ['h|hrs?|hours?|个?小时', HOUR],
  ['m|mins?|minutes?|分钟?', MINUTE],
  ['s|secs?|seconds?|秒钟?', SECOND],
]
const DELAY = new RegExp(`^${UNITS.map(([names]) => `(?:(\\d+(?:\\.\\d+)?) ?(?:${names}) ?)?`).join('')}后?$`)

const DATED = /^(\d{4}-\d\d-\d\d)[ t](.*)$/
const CLOCK = /^(?<hour>\d\d?)(?:[:.](?<minute>\d\d))? ?(?<half>[ap]\.?m\.?)?$/
const CHINESE_CLOCK = /^(?<half>早上|上午|下午|晚上)? ?(?<hour>\d\d?)[点:](?:(?<minute>\d\d?)分?|(?<past>半))?$/

/** With full-width digits and signs as ASCII, in lower case, and single spaces. */
export const plain = (typed: string): string => typed.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()

/** `10m`, `1h30m`, `2 days`, `10分钟`; in milliseconds. */
export function readDelay(text: string): number | undefined {
  const amounts = DELAY.exec(text)?.slice(1) ?? []
  return Math.round(UNITS.reduce((sum, [, ms], index) => sum + Number(amounts[index] ?? 0) * ms, 0)) || undefined
}

/** `09:00`, `9am`, `9.30 p.m.`, `下午3点半`, each with or without a date before it. */
export function readWallTime(text: string): WallTime | undefined {
  const [, date, clock = text] = DATED.exec(text) ?? []
  const typed = (CLOCK.exec(clock) ?? CHINESE_CLOCK.exec(clock))?.groups
  // A bare number could be either half of the day, or the first word of the prompt.
  if (!typed || /^\d+$/.test(clock)) return undefined
  const hour = hourOfDay(Number(typed.hour), typed.half)
  const minute = typed.past ? 30 : Number(typed.minute ?? 0)
  return hour !== undefined && hour < 24 && minute < 60 ? { date, hour, minute } : undefined
}

function hourOfDay(hour: number, half: string | undefined): number | undefined {
  if (!half) return hour
  if (hour < 1 || hour > 12) return undefined
  // Twelve in the evening is midnight.
  const isLate = /^p|下午/.test(half) || (half === '晚上' && hour < 12)
  return (hour % 12) + (isLate ? 12 : 0)
}
