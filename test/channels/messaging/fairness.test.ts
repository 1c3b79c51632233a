import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

t.jobs = 2

t.test('many replies in one topic do not keep the other topics of its group waiting', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { groupRequireMention: false })
  const { fake } = stage
  const group = fake.group()
  const [long, ...short] = Array.from({ length: 3 }, () => fake.topic(group))
  for (let n = 0; n < 15; n++) fake.write(fake.user(1), '/queue', { chat: long })
  await stage.phone(long).sees('')
  for (const chat of short) await fake.confirmed(fake.write(fake.user(2), '/queue', { chat }))
  const before = fake.shown(long).length
  for (const chat of short) await stage.phone(chat).sees('')
  t.ok(fake.shown(long).length <= before + 3, 'they took turns')
})

t.test("one chat's slow files do not keep another chat's waiting", async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const [slow, other] = [stage.phone(), stage.phone()]
  const file = (fault) => ({ kind: 'file', name: 'a.bin', bytes: Buffer.alloc(1000), fault })
  for (let n = 0; n < 10; n++) await stage.fake.confirmed(await slow.write('echo slow', { files: [file('stall')] }))
  await other.write('echo quick', { files: [file()] })
  t.ok(await other.sees('quick'))
})
