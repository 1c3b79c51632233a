import { Agent, createServer } from 'node:http'
import t from 'tap'
import { MAX_ANSWER_BYTES } from '../../../src/base/capped.js'
import { createCaller } from '../../../src/channels/telegram/api.js'
import { open } from '../../../src/channels/telegram/connector.js'
import { createRates } from '../../fakes/telegram/rates.js'
import { listenOnLoopback } from '../../support/loopback.js'
import { isTelegrafTimeout, unrefTimers } from '../stray-timers.js'

unrefTimers(isTelegrafTimeout)

t.test('an answer past the limit fails its call, and the limit is for each answer', async (t) => {
  const sizes = [MAX_ANSWER_BYTES, MAX_ANSWER_BYTES, 2 * MAX_ANSWER_BYTES, 100]
  const server = createServer((_request, response) => response.end('{"ok":true,"result":1}'.padEnd(sizes.shift())))
  const { url, close } = await listenOnLoopback(server)
  t.teardown(close)
  const settings = { apiBaseUrl: url, botToken: '1:secret' }
  const call = createCaller({ settings, agentFor: () => new Agent({ keepAlive: true }) }, 60_000)

  t.same([await call('getMe', {}), await call('getMe', {})], [1, 1])
  await t.rejects(call('getMe', {}), {
    message: /^Cannot reach Telegram: its answer is larger than 16 MiB/,
    failure: { type: 'retry' },
  })
  t.equal(await call('getMe', {}), 1)
})

t.test('frames in a group leave room for the edit that finishes a long answer', async (t) => {
  const settings = { apiBaseUrl: 'http://127.0.0.1', botToken: '1:secret' }
  const { capabilities } = await open({ settings, agentFor: () => new Agent() })
  let now = 0
  const rates = createRates(() => now, true)
  const edit = () => rates.admit('editMessageText', -1)
  for (let frame = 0; frame < 40; frame++) {
    now += capabilities.live.groupMs
    edit()
  }
  t.doesNotThrow(edit)
})
