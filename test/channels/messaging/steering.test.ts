import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'
import { eventually } from '../../support/waiting.js'

t.test('with steerWhileBusy a message joins the running turn, or queues if the agent declines it', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { steerWhileBusy: true })
  const phone = stage.phone()
  await phone.write('hold steer')
  await stage.home.prompted('hold steer')
  t.equal(await phone.ask('and this'), 'Added to the running turn.')
  t.match(await phone.ask('echo declined'), /^Queued/)
  stage.home.openGate('steer')
  await phone.sees(/^declined/)
  t.ok(phone.texts.includes('before (and this) after'))
  t.same(stage.home.prompts(), ['hold steer', 'echo declined'])
})

t.test('a retry of a turn includes what had joined it', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { steerWhileBusy: true })
  const phone = stage.phone()
  await phone.write('hold again')
  await stage.home.prompted('hold again')
  await phone.write('and this')
  await phone.sees('Added to the running turn.')
  stage.home.openGate('again')
  await phone.sees('after')
  await phone.write('/retry')
  await stage.home.prompted('and this')
  t.match(stage.home.prompts()[1], /hold again.*and this/s)
})

t.test('a cut turn whose retry was joined by a message counts as run again', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { steerWhileBusy: true })
  const { gateway, home } = stage
  const phone = stage.phone()
  const prompted = (count) => eventually(() => home.prompts().length === count)
  await phone.write('hold cut')
  await prompted(1)
  await gateway.crashAndRestart()
  await phone.sees('/retry')
  await phone.write('/retry')
  await prompted(2)
  await phone.write('and this')
  await phone.sees('Added to the running turn.')
  home.openGate('cut')
  await phone.sees('(and this) after')
  await phone.write('echo declined')
  await phone.sees(/^declined/)
  await phone.write('/retry')
  await prompted(4)
  t.equal(home.prompts().at(-1), 'echo declined')
})

t.test("one of the agent's own commands is never merged with other words", async (t) => {
  const stage = await Stage.start(t, PLATFORMS.lark, { mergeDebounceMs: 200 })
  const phone = stage.phone()
  for (const text of ['/review', 'thanks']) await phone.write(text)
  await phone.sees('thanks')
  t.same(stage.home.prompts(), ['/review', 'thanks'])
})
