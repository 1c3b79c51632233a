import t from 'tap'
import { MINUTE } from '../../../src/base/time.js'
import { PLATFORMS } from '../../support/platforms.js'
import { permit, steps } from '../../support/prompts.js'
import { Stage } from '../../support/stage.js'

t.jobs = 2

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

t.test('what was written before a question was shown does not answer it, however late it arrives', async (t) => {
  // The platform's clock is slow throughout, which must not count against an answer.
  let behindMs = 5 * MINUTE
  const stage = await Stage.start(t, { start: () => PLATFORMS.telegram.start({ now: () => Date.now() - behindMs }) })
  const phone = stage.phone()
  await phone.write('ask rm -rf build')
  await phone.sees('asks for permission')

  behindMs += MINUTE
  t.match(await phone.ask('/approve'), /^That was written before/)
  t.match(await phone.ask('1'), /^Queued/)
  t.same(stage.home.journal('permission'), [])
  behindMs -= MINUTE
  await phone.write('/deny')
  t.match(await stage.home.journaled('permission'), { outcome: 'reject_once' })
  t.ok(await phone.sees('heard: 1'), 'and is not lost')
})

t.test('a question whose beginning is refused is not shown in part', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const phone = stage.phone()
  stage.fake.fail('sendMessage', 'refuse', { count: 2 })
  const command = `touch beginning\n${'echo harmless\n'.repeat(320)}`
  t.match(await phone.ask(permit({ kind: 'execute', rawInput: { command } })), /^A reply could not be delivered/)
  await stage.gateway.cli('send', `chat:${phone.user}`, 'Something else.')
  await phone.sees('Something else.')
  await phone.write('/queue')
  await phone.sees('Allow once')
  t.match(phone.texts.slice(1, 4), [/^Something else/, /touch beginning/, /Allow once/])
})
