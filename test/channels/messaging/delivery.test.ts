import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { steps } from '../../support/prompts.js'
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

t.test('the time to answer a question counts from when it is shown', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, {}, (config) => {
    config.policy = { approvalTimeoutMs: 4000 }
  })
  const [answering, silent] = [stage.phone(), stage.phone()]
  // The question stands behind seven messages, which go out a second apart.
  const sevenMessages = { verb: 'bulk', args: '7 4000' }
  for (const phone of [answering, silent]) await phone.write(steps(sevenMessages, { verb: 'ask', args: 'ls' }))
  await answering.sees('asks for permission')
  await answering.write('1')
  await answering.sees('outcome:allow_once')
  await silent.sees('outcome:reject_once')
  t.match(silent.texts.slice(7), [/^.*asks for permission/, /Nobody answered in time/])
})

t.test('a question that cannot be sent is denied all the same', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, {}, (config) => {
    config.policy = { approvalTimeoutMs: 500 }
  })
  stage.fake.fail('sendMessage', 'rate-limit', { retryAfter: 280 })
  await stage.phone().write('ask ls')
  t.match(await stage.home.journaled('permission'), { outcome: 'reject_once' })
})

t.test('an answered question loses all its options, whatever they say', async (t) => {
  const phone = (await Stage.start(t, PLATFORMS.telegram)).phone()
  await phone.write('mcp ask_user {"question":"Which?","options":["Keep it","Use 2.1. It is newer"]}')
  await phone.sees('Which?')
  await phone.write('1')
  t.match((await phone.sees(/^Which.*Answered/s)).text, /^Which\?\s+Answered: Keep it$/)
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
