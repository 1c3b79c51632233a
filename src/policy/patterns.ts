// The files that a shell's `*`, `?` and `[…]` may stand for. It finds too many rather than too few.
import { under } from '../os/paths.js'
import type { Disk } from './disk.js'
import { fits } from './globs.js'

const MAX_MATCHES = 2000

/** `undefined` if there are too many to look at. */
export function expand(patterns: string[], disk: Disk): string[] | undefined {
  const all: string[] = []
  for (const pattern of patterns) {
    let found = ['/']
    for (const step of disk.spell(pattern).split('/').filter(Boolean)) {
      found = found.flatMap((folder) => namesFor(step, folder, disk).map((name) => under(folder, name)))
      if (all.length + found.length > MAX_MATCHES) return undefined
    }
    all.push(...found)
  }
  return all
}

function namesFor(step: string, folder: string, disk: Disk): string[] {
  if (!/[*?[]/.test(step)) return [step]
  const glob = step.replace(/\[.*\]/, '*')
  // The folder's own name may have such characters.
  const mayBe = (name: string): boolean =>
    name === step || (fits(glob, name) && (step.startsWith('.') || !name.startsWith('.')))
  return disk.list(folder).filter(mayBe)
}
