// What the command and the agent's tool share: from what was asked to a stored schedule, and the words for it.
import type { Chat, Sender } from '../../chat/messages.js'
import type { Phrases } from '../../chat/phrases/index.js'
import { MAX_SCHEDULES_EACH } from '../../store/schedules.js'
import type { Surroundings } from '../surroundings.js'
import {
  type Clock,
  type Kind,
  MAX_DAYS_AHEAD,
  MIN_GAP_MINUTES,
  momentOf,
  type Problem,
  type Timing,
  timingOf,
} from './timing.js'

/** So that an approval can show all of it. */
const MAX_PROMPT_LENGTH = 4000
/** As in `2027-03-01 9:00 pm`, or `1 hour 30 minutes`. */
const MAX_TIME_WORDS = 4
const QUOTED = /^["'`“”„‘’«「『＂＇]([^"'`“”‘’»」』＂＇]*)["'`“”‘’»」』＂＇](.*)$/s

export interface Request {
  kind: Kind
  when: string
  prompt: string
}

export interface Plan extends Timing {
  prompt: string
}

/** Parts the time from the prompt, which stays as it was typed. Unless quoted, it is the most words that make one. */
export function requestIn(kind: Kind, text: string, clock: Clock): Request {
  const [, quoted, rest = ''] = QUOTED.exec(text) ?? []
  if (quoted !== undefined) return { kind, when: quoted, prompt: rest.trim() }
  const lengths = kind === 'cron' ? [5, 1] : Array.from({ length: MAX_TIME_WORDS }, (_, n) => MAX_TIME_WORDS - n)
  const heads = lengths.flatMap((words) => new RegExp(`^(?:\\S+(?:\\s+|$)){${words}}`).exec(text)?.[0] ?? [])
  const when = heads.find((head) => timingOf(kind, head, clock) !== kind) ?? ''
  return { kind, when, prompt: text.slice(when.length) }
}

/** A string says why there is no plan. */
export function planOf({ kind, when, prompt }: Request, clock: Clock, { schedules: say }: Phrases): Plan | string {
  const timing = timingOf(kind, when, clock)
  const example = say.example[kind]
  if (typeof timing === 'string') return `${reasonOf(timing, say)} ${example}`
  if (!prompt) return `${say.noPrompt} ${example}`
  return prompt.length > MAX_PROMPT_LENGTH ? say.tooLong(MAX_PROMPT_LENGTH) : { ...timing, prompt }
}

function reasonOf(problem: Problem, say: Phrases['schedules']): string {
  if (problem === 'tooFar') return say.tooFar(MAX_DAYS_AHEAD)
  return problem === 'tooOften' ? say.tooOften(MIN_GAP_MINUTES) : say.bad[problem]
}

export function whenOf({ dueAt, cron }: Timing, { settings }: Surroundings, { schedules }: Phrases): string {
  const moment = momentOf(dueAt, settings.timeZone)
  return cron ? schedules.repeating(cron, moment) : schedules.once(moment)
}

/** Stores a schedule. Returns what to tell its creator. */
export async function keep(
  plan: Plan & { key: string; chat: Chat; creator: Sender },
  around: Surroundings,
  say: Phrases,
): Promise<string> {
  const id = await around.store.schedules.add(plan)
  return id ? say.schedules.added(id, whenOf(plan, around, say)) : say.schedules.tooMany(MAX_SCHEDULES_EACH)
}
