import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { steps } from '../../support/prompts.js'
import { Stage } from '../../support/stage.js'

t.jobs = 2

/** Starts a turn that waits at the gate `doubt`, and loses the confirmation of its first frame. */
async function firstFrameInDoubt(t) {
  const stage = await Stage.start(t, PLATFORMS.lark)
  const phone = stage.phone()
  stage.fake.fail('send', 'lose-answer')
  await phone.write('hold doubt')
  return { stage, phone, fake: stage.fake, home: stage.home }
}

t.test('a first frame whose confirmation is lost leaves no second card', async (t) => {
  const { fake, home, phone } = await firstFrameInDoubt(t)
  await fake.until(() => fake.calls.filter(({ name }) => name === 'send').length === 2)
  home.openGate('doubt')
  await fake.until(() => phone.texts.includes('before after') && !fake.preview(phone.user))
  t.same(phone.texts, ['before after'])
})

t.test('a turn that ends right after a first frame whose confirmation is lost leaves no card behind', async (t) => {
  const { stage, fake, home, phone } = await firstFrameInDoubt(t)
  await fake.until(() => fake.preview(phone.user))
  home.openGate('doubt')
  await phone.sees('before after')
  t.same([phone.texts, fake.preview(phone.user)], [['before after'], undefined])
  stage.check(t)
})

t.test('nor does a question that is withdrawn before it could take the place of the card', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark)
  const { fake, home, gateway } = stage
  const phone = stage.phone()
  const call = { sessionUpdate: 'tool_call', toolCallId: 'look', title: 'Looking' }
  await phone.write(steps(call, { gate: 'ask' }, { verb: 'ask', args: 'ls' }))
  await fake.until(() => fake.live(phone.user))
  fake.fail('redraw', 'rate-limit', { retryAfter: 2 })
  home.openGate('ask')
  await gateway.logged(({ next }) => next === 'wait')
  await phone.write('/cancel')
  await home.journaled('permission')
  await phone.write('echo next')
  await phone.sees(/^next/)
  t.equal(fake.live(phone.user), undefined)
  stage.check(t)
})

t.test('a frame that is refused is not offered again', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark)
  const { fake } = stage
  const callsOf = (route) => fake.calls.filter(({ name }) => name === route).length
  fake.fail('create', 'code', { code: 99991672, count: 100 })
  await stage.phone().write('hold refused')
  await fake.until(() => callsOf('create'))
  // Meanwhile there is time for several more.
  await stage.phone().write('sleep 1500 late')
  await fake.until(() => callsOf('send'))
  t.equal(callsOf('create'), 1)
})
