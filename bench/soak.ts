// `node build/bench/soak.js [MINUTES]`: steady load on HTTP, WebSocket and Telegram, with chats coming and going.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { DAY, MINUTE, SECOND } from '../src/base/time.js'
import { aimAtMost } from '../test/support/aims.js'
import { TOKEN } from '../test/support/gateway.js'
import { CLIENTS } from './clients.js'
import { fillHistory } from './history.js'
import { sentence } from './inputs.js'
import { handles, median, range, residentMb, scoped } from './measure.js'
import { startStage } from './scenarios/messaging.js'

const MINUTES = Number(process.argv[2] ?? 30)
const TURNS_A_CHAT = 20
/** About what the load below makes. */
const TURNS_A_SECOND = 32
/** From the first half to the second. Memory moves by a tenth between collections. */
const MAX_DRIFT = 1.15

await scoped(async (scope) => {
  const stage = await startStage(scope, 'telegram', (config) => {
    Object.assign(config.gateway, { maxConcurrentSessions: 20, historyDays: 1, fileTtlMs: MINUTE })
    config.protocol.agent.env = { AGENT_QUIRKS: 'close' }
    config.channels.push({ type: 'http', id: 'http', token: TOKEN }, { type: 'websocket', id: 'ws', token: TOKEN })
  })
  const { gateway } = stage
  // As in a gateway that has run for longer than it keeps history: yesterday's turns expire while today's arrive.
  const yesterday = Date.now() - DAY
  await fillHistory(gateway, TURNS_A_SECOND, MINUTES * 60, (second) => yesterday + second * SECOND)
  await gateway.start()
  const endsAt = Date.now() + MINUTES * MINUTE
  let [turns, chats] = [0, 0]

  async function keepTalking(open, gapMs) {
    while (Date.now() < endsAt) {
      const chat = await open(gateway, `soak-${chats++}`)
      for (const text of range(TURNS_A_CHAT).map(() => sentence())) {
        assert.equal(await chat.ask(`echo ${text}`), text)
        turns++
        await sleep(gapMs)
      }
      chat.close?.()
    }
  }

  const megabytesIn = (path) => Number.parseInt(execFileSync('du', ['-sk', join(gateway.folder, path)]), 10) / 1024

  function sample() {
    const { pid } = gateway.process
    const log = megabytesIn('logs')
    return {
      'Resident, MB': residentMb(pid),
      Handles: handles(pid),
      'Disk, MB': megabytesIn('.') - log,
      'Log, MB': log,
    }
  }

  const row = (cells) => console.log(`| ${cells.join(' | ')} |`)
  const columns = ['Minute', 'Turns', ...Object.keys(sample())]
  row(columns)
  row(columns.map(() => '---'))
  const load = Promise.all([
    ...range(4).flatMap(() => Object.values(CLIENTS).map((open) => keepTalking(open, 250))),
    ...range(2).map(() => keepTalking(() => stage.phone(), 3100)),
  ])
  const samples = []
  for (const step of range(6)) {
    await Promise.race([sleep((MINUTES * MINUTE) / 6), load])
    samples.push(sample())
    row([((step + 1) * MINUTES) / 6, turns, ...Object.values(samples[step]).map(Math.round)])
  }
  await load
  // The log is meant to grow, up to its cap.
  for (const figure of ['Resident, MB', 'Handles', 'Disk, MB']) {
    const values = samples.map((taken) => taken[figure])
    aimAtMost(MAX_DRIFT * median(values.slice(0, 3)), median(values.slice(3)), `"${figure}" in the second half`)
  }
})
process.exit()
