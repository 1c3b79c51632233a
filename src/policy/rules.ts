// Matching is lopsided: a rule that allows needs proof, and one that holds back needs only a sign.
import { parse } from 'node:path'
import type { ToolCall } from '../chat/turn-events.js'
import type { Act } from './acts.js'
import type { Disk, Location } from './disk.js'
import { fits, fitsPath, mayFit } from './globs.js'
import { type Part, programName } from './shell/part.js'

export const ACTIONS = ['allow', 'deny', 'require_approval'] as const
export type Action = (typeof ACTIONS)[number]

/** Each field but `action` is a glob, and all that are given must match. */
export interface Rule {
  action: Action
  kind?: string
  tool?: string
  command?: string
  path?: string
  sender?: string
}

export interface Circumstances {
  call: ToolCall
  /** The id of whoever's turn it is. There is none between turns. */
  sender?: string
  disk: Disk
}

const meets = (glob: string | undefined, test: (glob: string) => boolean): boolean => glob === undefined || test(glob)

/** Whether a rule is about this call, leaving aside what depends on the act. */
export function concerns(rule: Rule, { call, sender, disk }: Circumstances, mentioned: Location[]): boolean {
  const holdsBack = rule.action !== 'allow'
  const tool = call.name ?? (holdsBack ? call.title : undefined)
  return (
    meets(rule.kind, (glob) => fits(glob, call.kind ?? 'other')) &&
    meets(rule.tool, (glob) => tool !== undefined && fits(glob.toLowerCase(), tool.toLowerCase())) &&
    meets(rule.sender, (glob) => (sender === undefined ? holdsBack : fitsSender(glob, sender))) &&
    (holdsBack
      ? meets(rule.path, (glob) => mentioned.some(({ path }) => fitsPath(widened(glob, path), path, disk, true)))
      : // Another kind of tool may mean anything by its `command`.
        meets(rule.command, () => (call.kind ?? 'execute') === 'execute'))
  )
}

const fitsSender = (glob: string, id: string): boolean => fits(glob, id) || fits(glob, id.slice(id.indexOf(':') + 1))

/** A glob that starts with any folder is not tied to the agent's directory. */
const widened = (glob: string, path: string): string =>
  glob.startsWith('**/') ? parse(path).root.replaceAll('\\', '/') + glob : glob

/** For a rule that `concerns` the call. */
export function matches(rule: Rule, { part, file }: Act, disk: Disk): boolean {
  if (rule.action !== 'allow') return meets(rule.command, (glob) => part !== undefined && names(glob, part))
  return (
    (part === undefined || part.sight === 'clear') &&
    meets(rule.command, (glob) => part !== undefined && spellsOut(glob, part)) &&
    meets(rule.path, (glob) => file !== undefined && fitsPath(glob, file.path, disk))
  )
}

/** `ls*` must not allow `ls/evil`, so a program with a folder needs a glob with one. */
function spellsOut(glob: string, { words }: Part): boolean {
  if (words[0]?.includes('/') && !/^(\*( |$)|\S*\/)/.test(glob)) return false
  return fits(glob, words.join(' ')) || fits(glob, `${words.join(' ')} `)
}

const plainly = ([program = '', ...args]: string[]): string =>
  `${[programName(program), ...args].join(' ')} `.toLowerCase()

/** The ways to read a glob that holds back: with any further arguments, and with its program in any folder. */
function readingsOf(glob: string): string[] {
  const words = glob.toLowerCase().split(/\s+/)
  const stem = words.join(' ').replace(/ \*$/, '')
  return [`${stem} *`, ...(/[*?]/.test(words[0] ?? '') ? [] : [`${plainly(stem.split(' '))}*`])]
}

export function names(glob: string, { words }: Part): boolean {
  const texts = words.length > 0 ? [plainly(words), `${words.join(' ')} `.toLowerCase()] : []
  return readingsOf(glob).some((reading) => texts.some((text) => fits(reading, text)))
}

/** Whether the part could turn out to be what the glob names, once it runs. */
export function mayName(glob: string, { words, certain }: Part): boolean {
  if (certain === undefined) return false
  return certain === 0 || readingsOf(glob).some((reading) => mayFit(reading, plainly(words.slice(0, certain))))
}
