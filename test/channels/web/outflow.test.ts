import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { PassThrough } from 'node:stream'
import { mock } from 'node:test'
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

t.test('a reader is kept while it takes some of a long frame, and cut off when it only talks', async (t) => {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const reader = connect(server.address().port, '127.0.0.1').on('error', () => {})
  const [socket] = await once(server, 'connection')
  mock.timers.enable({ apis: ['setInterval'] })
  t.teardown(() => {
    mock.timers.reset()
    socket.destroy()
    reader.destroy()
    server.close()
  })
  new Outflow(socket, () => socket.write(Buffer.alloc(64 * 2 ** 20))).push({ type: 'message' })
  await nextLoopTurn()

  for (let step = 1; step <= 3; step++) {
    while (reader.bytesRead < step * 12 * 2 ** 20) reader.read() ?? (await once(reader, 'readable'))
    mock.timers.tick(20_000)
  }
  t.notOk(socket.destroyed)
  for (let step = 0; step < 20 && !socket.destroyed; step++) {
    reader.write('ping')
    await once(socket, 'data')
    mock.timers.tick(20_000)
  }
  t.ok(socket.destroyed)
})
