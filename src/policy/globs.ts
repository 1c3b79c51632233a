import { isAbsolute, relative, sep } from 'node:path'
import picomatch from 'picomatch'
import { isInside } from '../os/paths.js'
import type { Disk } from './disk.js'

/** `*` is any text and `?` any one character. Not a regular expression, which a long command could keep busy. */
export function fits(glob: string, text: string): boolean {
  let [inGlob, inText, star, resumeAt] = [0, 0, -1, 0]
  while (inText < text.length) {
    if (glob[inGlob] === '*') [star, resumeAt] = [inGlob++, inText]
    else if (glob[inGlob] === '?' || glob[inGlob] === text[inText]) [inGlob, inText] = [inGlob + 1, inText + 1]
    else if (star >= 0) [inGlob, inText] = [star + 1, ++resumeAt]
    else return false
  }
  return /^\**$/.test(glob.slice(inGlob))
}

/** Whether some text that starts like this might fit. */
export function mayFit(glob: string, start: string): boolean {
  const [fixed = ''] = glob.split(/[*?]/)
  return fixed.startsWith(start) || start.startsWith(fixed)
}

/** `path` is absolute. The glob's leading folders may be relative, start with `~`, or be links. */
export function fitsPath(glob: string, path: string, disk: Disk, nocase = false): boolean {
  const { base, glob: rest } = picomatch.scan(glob, { nonegate: true, unescape: true })
  const folder = disk.locate(base || (isAbsolute(glob) ? '/' : '.')).path
  if (!isInside(folder, path)) return false
  const steps = relative(folder, path).replaceAll(sep, '/')
  if (!rest) return true
  return steps ? matcherOf(rest, nocase)(steps) : rest === '**'
}

/** Globs come from the config, so there are few; a long command is tried against each of them word by word. */
const matchers = new Map<string, picomatch.Matcher>()

function matcherOf(glob: string, nocase: boolean): picomatch.Matcher {
  const flags = nocase ? 'is' : 's'
  const key = `${flags} ${glob}`
  const matcher = matchers.get(key) ?? picomatch(glob, { dot: true, nonegate: true, nocase, flags })
  matchers.set(key, matcher)
  return matcher
}
