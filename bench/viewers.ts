// How long a chunk takes from the agent to each of 20 viewers of one conversation, while one more has stopped reading.
// Run: node scripts/build.js && node build/bench/viewers.js
import { availableParallelism, loadavg } from 'node:os'
import { Gateway } from '../test/support/gateway.js'

const VIEWERS = 20
const CHUNKS = 1000
const GAP_MS = 5

async function measure(gateway) {
  const speaker = await gateway.socket('speaker')
  const [, sessionId] = /session:(\S+)/.exec(await speaker.ask('whoami'))
  const [stalled, ...viewers] = await Promise.all(
    Array.from({ length: VIEWERS + 1 }, async (_, n) => {
      const viewer = await gateway.socket(`viewer-${n}`)
      await viewer.ask(`/attach ${sessionId}`)
      return viewer
    }),
  )
  const turn = async (prompt) => {
    await speaker.ask(prompt)
    for (const viewer of viewers) {
      await viewer.frame(({ from }) => from?.prompt === prompt)
      viewer.frames = []
    }
  }
  stalled.socket.pause()
  // More than the system buffers for a socket, so that the gateway does feel the stall.
  await turn('bulk 80 50000')
  await turn('clock 200 1')

  const lags = []
  for (const { socket } of viewers) {
    socket.on('message', (data) => {
      const now = Number(process.hrtime.bigint() / 1000n)
      const { type, delta } = JSON.parse(data)
      if (type === 'text-delta') for (const sentAt of delta.trim().split(' ')) lags.push((now - Number(sentAt)) / 1000)
    })
  }
  await turn(`clock ${CHUNKS} ${GAP_MS}`)
  return lags.sort((a, b) => a - b)
}

const cleanUps = []
try {
  const lags = await measure(await Gateway.start({ teardown: (cleanUp) => cleanUps.push(cleanUp) }))
  const at = (share) => `${lags[Math.ceil(lags.length * share) - 1].toFixed(1)} ms`
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]}`)
  console.log(
    `${lags.length} chunks to ${VIEWERS} viewers, one more stalled: p50 ${at(0.5)}, p99 ${at(0.99)}, max ${at(1)}`,
  )
} finally {
  for (const cleanUp of cleanUps) await cleanUp()
}
