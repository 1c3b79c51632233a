// How long a chunk takes from the agent to each viewer of one conversation, while one more has stopped reading.
import assert from 'node:assert/strict'
import { sessionIn } from '../../test/support/prompts.js'
import { createGateway } from '../clients.js'
import { lagMeter, median, quantile, range } from '../measure.js'

const CHUNKS = 1000

async function run(scope, size) {
  const gateway = await createGateway(scope).start()
  const speaker = await gateway.socket('speaker')
  const sessionId = sessionIn(await speaker.ask('whoami'))
  const [stalled, ...viewers] = await Promise.all(
    range(size + 1).map(async (n) => {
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

  const { lags, onDelta } = lagMeter()
  for (const { socket } of viewers) {
    socket.on('message', (data) => {
      const { type, delta } = JSON.parse(data)
      if (type === 'text-delta') onDelta(delta)
    })
  }
  await turn(`clock ${CHUNKS} 5`)
  assert.equal(lags.length, CHUNKS * size)
  return { 'lag p50 ms': median(lags), 'lag p99 ms': quantile(lags, 0.99) }
}

export default [{ name: 'viewers of one conversation', size: 2, run }]
