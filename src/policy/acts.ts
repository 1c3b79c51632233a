import { resolve } from 'node:path'
import { commandOf } from '../chat/describe.js'
import type { ToolCall } from '../chat/turn-events.js'
import { under } from '../os/paths.js'
import { pathsOf, workingFoldersOf } from './calls.js'
import { type Disk, isAnchored, type Location } from './disk.js'
import { expand } from './patterns.js'
import { NOT_A_COMMAND, type Part, type ReadScript } from './shell/part.js'
import { foldersEntered, roughWords, unreadable } from './shell/rough.js'
import { scriptIn } from './shell/runners.js'

/** A piece of a call that must pass on its own: one part of its command, or one of its files. */
export interface Act {
  part?: Part
  file?: Location
}

export interface Breakdown {
  acts: Act[]
  /** Every file that the call may touch, by each of its names. Good only for holding the call back. */
  mentioned: Location[]
  /** The files that the patterns of its command stand for, or `undefined` if they are too many to tell. */
  matched: Location[] | undefined
}

/** Each word of a command is looked up in each of its folders. */
const MAX_FOLDERS = 8

export function breakDown(call: ToolCall, disk: Disk, readScript: ReadScript = unreadable): Breakdown {
  const { command, cmd } = Object(call.input) as Record<string, unknown>
  const script = scriptIn(command ?? cmd) ?? commandOf(call)
  if (script === undefined && call.kind !== 'execute') {
    const paths = pathsOf(call)
    const acts = paths.flatMap((path) => destinations(path, disk)).map((file) => ({ file }))
    return { acts: acts.length > 0 ? acts : [{}], mentioned: mentions(paths, disk), matched: [] }
  }

  const text = script ?? call.title ?? ''
  const parts = script === undefined ? unreadable(text) : readScript(script)
  const workingFolders = workingFoldersOf(call)
  const folders = foldersOf(text, workingFolders)
  const patterns = parts.flatMap((part) => part.patterns ?? [])
  const matched = expand(inEach(folders, patterns), disk)
  return {
    acts: [...new Set(parts.length > 0 ? parts : [NOT_A_COMMAND])].map((part) => ({ part })),
    mentioned: mentions([...pathsOf(call), ...workingFolders, ...inEach(folders, roughWords(text))], disk),
    matched: matched && mentions(matched, disk),
  }
}

/** After a link, `..` leads one way for the system and another for an agent that tidies the path first. */
function destinations(path: string, disk: Disk): Location[] {
  const spelled = disk.spell(path)
  return [...new Set([spelled, resolve(spelled)])].map(disk.locate)
}

const mentions = (paths: string[], disk: Disk): Location[] =>
  paths.flatMap((path) => [...destinations(path, disk), { place: 'outside', path: resolve(disk.spell(path)) }])

const from = (folder: string, path: string): string => (isAnchored(path) ? path : under(folder, path))

const inEach = (folders: string[], words: string[]): string[] => [
  ...new Set(folders.flatMap((folder) => words.map((word) => from(folder, word)))),
]

/** Wherever a command may be when it uses a word. */
function foldersOf(text: string, workingFolders: string[]): string[] {
  const folders = ['.', ...workingFolders]
  const start = workingFolders.at(-1) ?? '.'
  // The end of a subshell, or `cd -`, may have led back to the start.
  for (const entered of foldersEntered(text, MAX_FOLDERS))
    folders.push(from(start, entered), from(folders.at(-1) ?? start, entered))
  return [...new Set(folders)]
}
