// Sockets and ciphers allocate a buffer for each chunk, and V8 lets tens of megabytes of them pile up in each thread
// before it looks. Collecting the young generation frees them, and is quick.
import { collectGarbage } from '../base/garbage.js'

const SWEEP_EVERY_BYTES = 1024 * 1024

let unswept = 0

/** Notes that a chunk has passed through this thread. */
export function sweepAfter(chunk: Uint8Array): void {
  unswept += chunk.length
  if (unswept < SWEEP_EVERY_BYTES) return
  unswept = 0
  collectGarbage({ type: 'minor' })
}
