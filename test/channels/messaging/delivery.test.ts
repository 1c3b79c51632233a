import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

const MINUTE = 60_000

t.jobs = 2

t.test('a retry_after of 280 s holds up no other chat, and no stop', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const [limited, other] = [stage.phone(), stage.phone()]
  stage.fake.fail('sendMessage', 'rate-limit', { retryAfter: 280 })
  await limited.write('echo waits')
  await stage.gateway.logged(({ next }) => next === 'wait')
  t.equal(await other.ask('echo goes'), 'goes')
  t.same(limited.texts, [])
  t.equal(await stage.gateway.kill('SIGTERM'), 0)
  stage.check(t)
})

t.test('a wait is kept although a crash took the answer that asked for it', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const phone = stage.phone()
  stage.fake.fail('sendMessage', 'rate-limit-unheard')
  await phone.write('echo waits')
  await stage.fake.until(() => stage.fake.calls.some(({ method }) => method === 'sendMessage'))
  await stage.gateway.call('restart', 'channel/chat', true)
  await phone.sees(/^waits$/)
  stage.check(t)
})

t.test('so is a wait that a preview was asked for', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const phone = stage.phone()
  stage.fake.fail('sendMessageDraft', 'rate-limit', { retryAfter: 5 })
  await phone.write('hold limited')
  await stage.gateway.logged(({ msg }) => msg.includes('asked us to wait'))
  await stage.gateway.call('restart', 'channel/chat', true)
  stage.home.openGate('limited')
  await phone.sees('after')
  stage.check(t)
})

t.test('topics that stream at once take turns at showing it', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, { groupRequireMention: false })
  const { fake } = stage
  const group = fake.group()
  const [first, second] = [fake.topic(group), fake.topic(group)]
  fake.write(fake.user(1), 'stream 1000000 50', { chat: first })
  await stage.phone(first).sees('w0')
  fake.write(fake.user(2), 'stream 1000000 50', { chat: second })
  t.ok(await stage.phone(second).sees('w0'))
  stage.check(t)
})

t.test("Lark's topics share the pace of their group", async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { groupRequireMention: false })
  const { fake } = stage
  const group = fake.group()
  const topics = Array.from({ length: 6 }, () => fake.topic(group))
  for (const [n, chat] of topics.entries()) fake.write(fake.user(n + 1), 'echo in step', { chat })
  for (const topic of topics) await stage.phone(topic).sees('in step')
  stage.check(t)
})

for (const name of ['telegram', 'wechat']) {
  t.test(`${name}: a message from before an outage is answered, after a line saying that it is late`, async (t) => {
    let behindMs = 30 * MINUTE
    const start = () => PLATFORMS[name].start({ now: () => Date.now() - behindMs })
    const stage = await Stage.create(t, { start })
    const phone = stage.phone()
    await phone.write('echo old')
    behindMs = 0
    await stage.gateway.start()
    await phone.sees(/^old/)
    await phone.ask('echo new')
    t.match(phone.texts, [/^Picked up 30 min late/, /^old$/, /^new$/])
    stage.check(t)
  })

  t.test(`${name}: with preserveMarkdown off, an answer is plain text`, async (t) => {
    const stage = await Stage.start(t, PLATFORMS[name], { preserveMarkdown: false })
    const phone = stage.phone()
    const markdown = '# Title\n\n**bold**, `a < b` and [a link](https://x.test/a_b)'
    const text = await phone.ask(`file ${stage.home.write('answer.md', markdown)}`)
    t.match(text, /^Title\s+bold, a < b and a link.*https:\/\/x\.test\/a_b/)
    t.same([phone.shown[0].bold, phone.shown[0].code], [[], []])
    stage.check(t)
  })
}
