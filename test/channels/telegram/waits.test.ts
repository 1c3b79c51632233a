// The fake objects to any call in a chat that it has asked to wait.
import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

const stage = await Stage.start(t, PLATFORMS.telegram)
const { fake, gateway } = stage

t.test('a wait that Telegram asked for outlasts a crash', async (t) => {
  const phone = stage.phone()
  fake.fail('sendMessage', 'rate-limit', { retryAfter: 3 })
  await phone.write('echo patient')
  await gateway.logged(({ next }) => next === 'wait')
  await gateway.call('restart', 'channel/chat', true)
  await phone.sees('patient')
  stage.check(t)
})

t.test('a wait that the closing of buttons was asked for holds for the next send', async (t) => {
  const phone = stage.phone()
  await phone.ask('ask touch it')
  fake.fail('editMessageText', 'rate-limit', { retryAfter: 3 })
  await phone.write('/approve')
  await phone.sees('outcome:allow_once')
  stage.check(t)
})
