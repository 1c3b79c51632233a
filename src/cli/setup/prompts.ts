// Onboarding's questions and waits. Ctrl-C in any of them throws `INTERRUPTED`.
import * as clack from '@clack/prompts'
import { GatewayError } from '../../base/errors.js'
import { unquoted } from '../../base/text.js'
import { SECOND } from '../../base/time.js'
import { interrupted } from './waiting.js'

const REMINDER_MS = 20 * SECOND

export interface Choice<Value> {
  value: Value
  label: string
  hint?: string
}

/** Asks for the value of one key of the config. */
export interface Question {
  key: string
  message: string
  choices?: Choice<string>[]
  secret?: boolean
  optional?: boolean
  /** Offered if it is set, and then saved by its name. */
  variable?: string
}

export type Keys = Record<string, unknown>

async function answered<Answer>(prompt: Promise<Answer>): Promise<Exclude<Answer, symbol>> {
  const answer = await prompt
  if (clack.isCancel(answer)) throw interrupted()
  return answer as Exclude<Answer, symbol>
}

export const confirm = (message: string, initialValue: boolean): Promise<boolean> =>
  answered(clack.confirm({ message, initialValue }))

export async function choose<Value>(message: string, choices: Choice<Value>[], initial?: Value): Promise<Value> {
  const options = choices.map((choice, index) => ({ ...choice, value: index }))
  const initialValue = choices.findIndex(({ value }) => value === initial)
  const index = await answered(clack.select({ message, options, initialValue: Math.max(0, initialValue) }))
  return (choices[index] as Choice<Value>).value
}

/** A blank answer keeps `current`. */
export async function askText(
  { message, secret, optional }: Omit<Question, 'key'>,
  current?: unknown,
): Promise<string> {
  const kept = current === undefined ? '' : String(current)
  const validate = (typed = ''): string | undefined =>
    typed.trim() || kept || optional ? undefined : 'This is needed.'
  const prompt = secret
    ? clack.password({ message: kept ? `${message} (Enter keeps the current one)` : message, validate })
    : clack.text({ message, placeholder: kept, defaultValue: kept, validate })
  return ((await answered(prompt)) ?? '').trim() || kept
}

async function askValue(question: Question, current: unknown): Promise<unknown> {
  const { message, choices, variable } = question
  if (choices) {
    const known = current === undefined || choices.some(({ value }) => value === current)
    return choose(message, [...choices, ...(known ? [] : [{ value: current, label: String(current) }])], current)
  }
  const offered = current === undefined && variable && process.env[variable]?.trim()
  if (offered && (await confirm(`${message}: use the variable ${variable}?`, true))) return `\${${variable}}`
  const typed = unquoted(await askText(question, current))
  return typeof current === 'number' && /^\d+$/.test(typed) ? Number(typed) : typed || undefined
}

/** Resolves with the answers, by key. */
export async function askKeys(questions: Question[], current: Keys): Promise<Keys> {
  const answers: Keys = {}
  for (const question of questions) answers[question.key] = await askValue(question, current[question.key])
  return answers
}

/** Not a spinner, which at Ctrl-C would exit before the work has ended what it started. */
export async function waitFor<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  clack.log.step(what)
  const reminder = setInterval(() => clack.log.message('Still waiting. Ctrl-C stops without saving.'), REMINDER_MS)
  return work().finally(() => clearInterval(reminder))
}

/** Shows a failure that another answer could mend, and throws any other. */
export function showFailure(error: unknown): void {
  if (!(error instanceof GatewayError) || error.code === 'INTERRUPTED') throw error
  clack.log.error(error.message)
}
