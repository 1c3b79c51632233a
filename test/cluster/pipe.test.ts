import { once } from 'node:events'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { setImmediate as tick } from 'node:timers/promises'
import t from 'tap'
import { PacketReader } from '../../src/cluster/packets.js'
import { Pipe } from '../../src/cluster/pipe.js'

const MIB = 2 ** 20

function pair() {
  const near = new Pipe((frame) => queueMicrotask(() => far.onFrame(frame)))
  const far = new Pipe((frame) => queueMicrotask(() => near.onFrame(frame)))
  return { near, far }
}

t.test('a reader that stalls holds its writer back, and then gets everything', async (t) => {
  const { near, far } = pair()
  const chunks = Array.from({ length: 128 }, (_, index) => Buffer.alloc(MIB / 16, index))
  Readable.from(chunks).pipe(near)
  while (far.readableLength < MIB) await tick()
  await tick()
  t.equal(far.readableLength, MIB)
  t.ok((await buffer(far)).equals(Buffer.concat(chunks)))
})

t.test('what was written before a pipe broke is still read', async (t) => {
  const { near, far } = pair()
  near.write('last words')
  await once(near.destroy(), 'close')
  t.equal(String(await buffer(far)), 'last words')
})

t.test('packets that come twice or out of order give each line once, also if they cut a character', async (t) => {
  const bytes = Buffer.from('世界\nagain\n')
  const pieces = [bytes.subarray(0, 2), bytes.subarray(2, 9), bytes.subarray(9)]
  const reader = new PacketReader()
  const lines = [2, 0, 2, 0, 1, 1, 2].flatMap((number) => reader.read({ number, data: pieces[number] }) ?? [])
  t.same(lines, ['世界', 'again'])
})
