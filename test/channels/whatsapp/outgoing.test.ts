import t from 'tap'
import { textsOf } from '../host.js'
import { connected } from './harness.js'

t.test('a send is shown under the id it returns, also to someone who never wrote', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const { messageId } = await gateway.send(friend, '*bold* and `code`')
  t.same(fake.shown(friend), [{ id: messageId, text: 'bold and code', bold: ['bold'], code: ['code'], buttons: [] }])
  const longest = 'x'.repeat(gateway.connector.capabilities.maxText.length)
  await gateway.send('+1 202 555 0998', longest)
  t.equal(fake.shown(friend)[1].text, longest)
})

t.test('refusals are sorted by what to do next', async (t) => {
  const { fake, friend, gateway, failureOf } = await connected(t)
  const expected = {
    'server-error': 'retry',
    refuse: 'refused',
    'rate-limit': 'rate-limited',
    restricted: 'wait-for-user',
  }
  for (const [kind, type] of Object.entries(expected)) {
    fake.failSends(kind)
    t.has(await failureOf(gateway.send(friend, 'no')), { failure: { type } }, kind)
  }
  t.has(await failureOf(gateway.send(friend, ' ')), { failure: { type: 'refused' } })
  t.has(await failureOf(gateway.send('status@broadcast', 'no')), { failure: { type: 'refused' } })
  await gateway.send(friend, 'yes')
  t.same(textsOf(fake.shown(friend)), ['yes'])
})

t.test('a send whose answer was lost goes out again under the same id, even after a restart', async (t) => {
  const { fake, friend, gateway, online, failureOf } = await connected(t)
  fake.failSends('lose-answer')
  t.match(await failureOf(gateway.send(friend, 'once', 'key-1')), { failure: { type: 'retry' }, message: /closed/ })
  await gateway.stop()
  const { messageId } = await (await online()).send(friend, 'once', 'key-1')
  t.same(fake.sendIds, [messageId, messageId])
  t.same(textsOf(fake.shown(friend)), ['once'])
})

t.test('a send that is never acknowledged fails at its deadline', async (t) => {
  const { fake, friend, gateway, failureOf } = await connected(t, { timing: { sendMs: 500 } })
  fake.failSends('withhold-ack')
  t.match(await failureOf(gateway.send(friend, 'hello?')), { failure: { type: 'retry' }, message: /in time/ })
})

t.test('a phone that could not decrypt an answer gets it again after a restart, but no text of others', async (t) => {
  const { fake, friend, gateway, online } = await connected(t)
  fake.failSends('undecryptable')
  const { messageId } = await gateway.send(friend, 'the answer')
  await gateway.stop()
  const recalled = []
  await online({ recall: async (...asked) => recalled.push(asked) && 'the answer' })
  fake.askAgain(friend, '3A0011223344556677AA')
  fake.askAgain(friend, messageId)
  t.has(await fake.until(() => fake.shown(friend)[0]), { id: messageId, text: 'the answer' })
  t.same(recalled, [[friend, messageId]])
})

t.test('a send to a group reaches a new member, and is refused once we are out', async (t) => {
  const { fake, owner, friend, gateway, failureOf } = await connected(t)
  const group = fake.group(owner)
  const catchUp = () => fake.confirmed(fake.write(owner, 'this comes after the news'))
  await gateway.send(group, 'one')
  fake.join(group, friend)
  await catchUp()
  await gateway.send(group, 'two')
  t.same(textsOf(fake.shown(group)), ['one', 'two'])
  t.same(fake.undecrypted, [])
  fake.leave(group, fake.account)
  await catchUp()
  t.has(await failureOf(gateway.send(group, 'three')), { failure: { type: 'refused' } })
})

t.test('the typing sign comes and goes', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  for (const typing of [true, false]) {
    await gateway.connector.setTyping(friend, typing)
    await t.resolves(fake.until(() => fake.typing(friend) === typing))
  }
})
