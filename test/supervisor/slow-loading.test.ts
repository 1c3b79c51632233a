import { existsSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Gateway } from '../support/gateway.js'

const SLOW_THEN_STUCK = `
import { writeFileSync } from 'node:fs'
import { isMainThread } from 'node:worker_threads'

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
if (!isMainThread) block(10_000)

export default {
  open() {
    writeFileSync(new URL('opened', import.meta.url), '')
    block()
  },
}`

t.test('a channel may be silent for long while it loads, but not afterwards', async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    home.write('slow.mjs', SLOW_THEN_STUCK)
    config.channels.push({ id: 'slow', type: 'slow', module: join(home.path, 'slow.mjs') })
  })
  const crash = await gateway.logged(({ code }) => code === 'THREAD_BLOCKED')
  t.ok(existsSync(join(gateway.home.path, 'opened')), 'it was left to finish loading')
  t.match(crash, { actor: 'channel/slow', msg: /no sign of life for 8 s/ })
})
