// `npm run test:agents -- build/bench/real-agents.js`: what the warm process and sharing save with a real agent.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { PRESETS } from '../src/protocols/acp/presets.js'
import { Model } from '../test/fakes/model.js'
import { startGateway } from '../test/real-agents/gateway.js'
import { aimAtMost } from '../test/support/aims.js'
import { median, memoryMb, range, scoped, timed } from './measure.js'

const name = process.env.AGENT
const CHATS = 10
const SETTLE_MS = 1500
/** Shares of a cold start's time and of ten processes' memory. Claude starts a process of its own for each session. */
const AIMS = name === 'claude' ? { time: 1 / 2, memory: 1 / 2 } : { time: 1 / 5, memory: 1 / 3 }

/** The median time to a new chat's first reply, and the memory of the agent's processes with ten chats open. */
const measure = (keys) =>
  scoped(async (scope) => {
    const gateway = await startGateway(scope, name, await Model.start(scope), keys)
    await sleep(4 * SETTLE_MS)
    const times = []
    for (const n of range(CHATS)) {
      const firstReply = async () => assert.equal(await gateway.http.ask(`chat-${n}`, `[[echo ${n}]]`), String(n))
      times.push(await timed(firstReply))
      await sleep(SETTLE_MS)
    }
    const agents = gateway.home.pids().filter((pid) => pid !== gateway.process.pid)
    return { ms: Math.round(median(times)), mb: Math.round(agents.reduce((sum, pid) => sum + memoryMb(pid), 0)) }
  })

const [usual, cold] = [await measure({}), await measure({ prewarm: false, sessionsPerProcess: 1 })]
console.log(
  `| ${name} | ${usual.ms} | ${cold.ms} | ${(cold.ms / usual.ms).toFixed(1)} | ${usual.mb} | ${cold.mb} | ${(usual.mb / cold.mb).toFixed(2)} |`,
)
if (PRESETS[name].sessionsPerProcess > 1) {
  aimAtMost(AIMS.time * cold.ms, usual.ms, 'the first reply in ms')
  aimAtMost(AIMS.memory * cold.mb, usual.mb, 'the memory in MB')
}
process.exit()
