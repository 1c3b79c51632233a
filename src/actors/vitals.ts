import { getHeapStatistics } from 'node:v8'

export const HEARTBEAT_MS = 1000

export interface Vitals {
  /** Heap plus external memory, which is where Buffers are. */
  heapMb: number
  /** How late this heartbeat's timer fired. */
  loopDelayMs: number
}

/** Reports this thread's vitals now and at every heartbeat, without keeping it alive. */
export function startHeartbeat(report: (vitals: Vitals) => void): NodeJS.Timeout {
  let dueAt = performance.now()
  const beat = (): void => {
    const now = performance.now()
    const heap = getHeapStatistics()
    report({
      heapMb: Math.round((heap.used_heap_size + heap.external_memory) / 2 ** 20),
      loopDelayMs: Math.max(0, Math.round(now - dueAt)),
    })
    dueAt = now + HEARTBEAT_MS
  }
  beat()
  return setInterval(beat, HEARTBEAT_MS).unref()
}
