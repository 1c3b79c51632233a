import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** `last-resort` also gives the freed pages back to the system. */
type Collection = { type: 'minor' } | { type: 'major'; flavor: 'last-resort' }

let collector: ((collection: Collection) => void) | undefined

/** Collects this thread's garbage now. */
export function collectGarbage(collection: Collection): void {
  collector ??= findCollector()
  collector?.(collection)
}

/** The flag is the whole process's, so another thread may clear it under us. Then the next call tries again. */
function findCollector(): typeof collector {
  setFlagsFromString('--expose-gc')
  const found = runInNewContext('globalThis.gc')
  setFlagsFromString('--no-expose-gc')
  return found
}
