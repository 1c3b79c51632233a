import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { steps } from '../../support/prompts.js'
import { Stage } from '../../support/stage.js'

/** Each paragraph fills most of a message. */
const paragraphs = (count) => Array.from({ length: count }, (_, n) => `part${n} ${'x'.repeat(3000)}`).join('\n\n')
const partsOn = (phone) => phone.texts.flatMap((text) => text.match(/^part\d+/) ?? [])
const firstParts = (count) => Array.from({ length: count }, (_, n) => `part${n}`)

t.jobs = 2

t.test("WeChat's eleventh send is held, through a restart, and follows the user's next message", async (t) => {
  const stage = await Stage.start(t, PLATFORMS.wechat)
  const phone = stage.phone()
  await phone.write(`file ${stage.home.write('long.md', paragraphs(11))}`)
  t.match((await phone.sees('part9')).text, /Send any message to get the rest/)

  await stage.gateway.call('restart', 'channel/chat', false)
  await stage.online()
  await stage.phone().ask('echo another chat has its own budget')
  t.equal(phone.shown.length, 10)

  await phone.write('echo next')
  await phone.sees(/^next/)
  t.same(partsOn(phone), firstParts(11))
  t.equal(phone.texts.at(-1), 'next')
  t.notOk(
    stage.gateway.logs.some(({ next }) => next),
    'WeChat never had to refuse a send',
  )
  stage.check(t)
})

t.test('progress leaves half of the budget to the answer', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.wechat, { progressIntervalMs: 100 })
  const [phone, later] = [stage.phone(), stage.phone()]
  const answer = stage.home.write('answer.md', paragraphs(5))
  await phone.write(steps({ gate: 'work' }, { verb: 'file', args: answer }))
  await phone.sees('Working', 4)
  // While another chat gets three lines, this one would get more, if it were going to.
  await later.write(steps({ gate: 'work' }, 'done'))
  await later.sees('Working', 2)
  stage.home.openGate('work')
  await phone.sees('part4')
  t.same(
    phone.texts.map((text) => text.split(' ')[0]),
    [...Array(5).fill('Working'), ...firstParts(5)],
  )
  stage.check(t)
})
