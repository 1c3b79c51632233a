import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'
import { whenever } from '../../support/waiting.js'

t.test('more messages in a second than Lark takes reactions all get theirs', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { allowFrom: ['*'] })
  const { fake } = stage
  const phone = stage.phone()
  await phone.ask('/msg-start')
  const handles = await Promise.all(Array.from({ length: 60 }, (_, n) => phone.write(`note ${n}`)))
  const settled = () => handles.every((handle) => fake.reactions(handle).length > 0) || fake.violations.length > 0
  await whenever(fake.events, 'change', settled)
  t.same(fake.violations, [])
})
