// V8 shrinks an idle worker's heap by itself, but leaves the main thread's as large as its last rush made it.
import { getHeapStatistics } from 'node:v8'
import { collectGarbage } from '../base/garbage.js'
import { SECOND } from '../base/time.js'

const LOOK_EVERY_MS = 5 * SECOND
const QUIET_UTILIZATION = 0.01
const GROWTH_BYTES = 12 * 2 ** 20

/** Gives memory back once this thread's heap has grown and the work has stopped. */
export function shrinkWhenQuiet(): void {
  const heapBytes = (): number => getHeapStatistics().total_physical_size
  let settledBytes = heapBytes()
  let before = performance.eventLoopUtilization()
  setInterval(() => {
    const quiet = performance.eventLoopUtilization(before).utilization < QUIET_UTILIZATION
    before = performance.eventLoopUtilization()
    if (!quiet || heapBytes() - settledBytes < GROWTH_BYTES) return
    collectGarbage({ type: 'major', flavor: 'last-resort' })
    settledBytes = heapBytes()
  }, LOOK_EVERY_MS).unref()
}
