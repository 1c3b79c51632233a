// Sockets and ciphers allocate a buffer for each chunk, and V8 lets tens of megabytes of them pile up in each thread
// before it looks. Collecting the young generation frees them, and is quick.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

type Collect = (options: { type: 'minor' }) => void

const SWEEP_EVERY_BYTES = 1024 * 1024

let collect: Collect | undefined
let unswept = 0

/** Notes that a chunk has passed through this thread. */
export function sweepAfter(chunk: Uint8Array): void {
  unswept += chunk.length
  if (unswept < SWEEP_EVERY_BYTES) return
  unswept = 0
  collect ??= findCollector()
  collect?.({ type: 'minor' })
}

/** The flag is the whole process's, so another thread may clear it under us. Then the next sweep tries again. */
function findCollector(): Collect | undefined {
  setFlagsFromString('--expose-gc')
  const found = runInNewContext('globalThis.gc')
  setFlagsFromString('--no-expose-gc')
  return found
}
