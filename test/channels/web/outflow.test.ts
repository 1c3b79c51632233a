import { PassThrough } from 'node:stream'
import { setImmediate as nextLoopTurn } from 'node:timers/promises'
import t from 'tap'
import { Outflow } from '../../../src/channels/web/outflow.js'

t.test('a crowd is written to over several turns of the event loop, each reader with all that it is due', async (t) => {
  const written = Array.from({ length: 1000 }, () => [])
  const outflows = written.map((list) => new Outflow(new PassThrough(), (frames) => list.push(...frames)))
  const pushToAll = (delta) => outflows.map((outflow) => outflow.push({ type: 'text-delta', delta }))

  pushToAll('one ')
  await nextLoopTurn()
  t.same([written[0].length, written.at(-1).length], [1, 0])
  pushToAll('two')
  while (written[0].length < 2) await nextLoopTurn()
  t.same(written.at(-1), [{ type: 'text-delta', delta: 'one two' }])
  t.same(new Set(written.map((list) => list.map(({ delta }) => delta).join(''))), new Set(['one two']))
})
