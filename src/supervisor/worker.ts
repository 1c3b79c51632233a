// The entry of every worker thread. Each kind loads only its own code.
import { workerData } from 'node:worker_threads'
import { cacheCompiledCode } from '../base/compile-cache.js'
import type { WorkerData } from './spawn-thread.js'

cacheCompiledCode()
const task: WorkerData = workerData

if (task.kind === 'channel') {
  const { runChannelThread } = await import('../channels/channel-thread.js')
  await runChannelThread(task.data)
} else {
  const { SessionThread } = await import('../sessions/session-thread.js')
  new SessionThread(task.data)
}
