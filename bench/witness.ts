// A chat that streams in a thread of its own, so that its lag is the gateway's and not that of a busy benchmark.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import { CLIENTS } from './clients.js'
import { lagMeter, quantile } from './measure.js'

export async function watchFromOutside(scope, gateway) {
  const worker = new Worker(new URL(import.meta.url), { workerData: gateway.link('ws') })
  scope.teardown(() => worker.terminate())
  await once(worker, 'message')
  return {
    /** Waits, and then gives the p99 lag since it was last asked. */
    async lagOver(ms) {
      await sleep(ms)
      worker.postMessage('report')
      return (await once(worker, 'message'))[0]
    },
  }
}

if (!isMainThread) {
  const { lags, onDelta } = lagMeter()
  const chat = await CLIENTS.websocket({ link: () => workerData }, 'witness')
  await chat.ask('echo warm')
  chat.ask('clock 1000000 10', onDelta)
  parentPort.on('message', () => parentPort.postMessage(quantile(lags.splice(0), 0.99))).postMessage('ready')
}
