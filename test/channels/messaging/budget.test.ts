import { rm } from 'node:fs/promises'
import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { linkTo, steps } from '../../support/prompts.js'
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

t.test('where a file would be the last send, the chat is told instead that there is more', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.wechat)
  const phone = stage.phone()
  const files = ['a.txt', 'b.txt'].map((name) => linkTo(stage.home.write(`workspace/${name}`, name)))
  await phone.write(steps(paragraphs(9), ...files))
  await phone.sees('part8')
  t.match((await phone.sees('', 9)).text, /^\(There is more/)
  await phone.write('echo next')
  await phone.sees(/^next/)
  t.same(
    phone.shown.flatMap(({ file }) => file?.name ?? []),
    ['a.txt', 'b.txt'],
  )
  stage.check(t)
})

t.test('a file that has expired while it was held gives way to a line that says so', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.wechat)
  const phone = stage.phone()
  stage.fake.failSends('refuse')
  await phone.write(steps(linkTo(stage.home.write('workspace/a.txt', 'a'))))
  await stage.gateway.logged(({ next }) => next === 'hold' || next === 'park')
  await rm(`${stage.gateway.folder}/media`, { recursive: true })
  await phone.write('echo next')
  await phone.sees(/^next/)
  t.ok(phone.texts.includes('a.txt could not be sent to this chat.'))
})
