import t from 'tap'
import { textsOf } from '../host.js'
import { setUp } from './harness.js'

/** A running channel to which the owner has just written. */
async function inConversation(t, fakeOptions) {
  const setting = await setUp(t, fakeOptions)
  const { fake, owner, start, errorOf } = setting
  const channel = await start()
  const first = fake.write(owner, 'hi')
  await fake.confirmed(first)
  const failureOf = async (...message) => (await errorOf(channel.send(...message))).failure.type
  return { ...setting, channel, first, failureOf }
}

t.test('Markdown reaches the phone of its own user', async (t) => {
  const { fake, owner, channel } = await inConversation(t)
  await fake.confirmed(fake.write(fake.users.friend, 'hi'))
  const { messageId } = await channel.send(owner, '**注意：**这是 `a**b**` 2*3*4\n````js\n```\n**x**\n````\ndone')
  const text = '注意：这是 a**b** 2*3*4\n```\n**x**\ndone'
  t.strictSame(fake.shown(owner), [
    { id: messageId, text, bold: ['注意：'], code: ['a**b**', '```\n**x**'], buttons: [] },
  ])
  t.same(fake.shown(fake.users.friend), [])
})

t.test('the longest text that it declares fits, and half a character is mended', async (t) => {
  const { fake, owner, channel } = await inConversation(t)
  const longest = '汉'.repeat(channel.connector.capabilities.maxText.length)
  await channel.send(owner, longest)
  await channel.send(owner, 'cut \ud83d')
  t.same(textsOf(fake.shown(owner)), [longest, 'cut \ufffd'])
})

for (const mishap of ['server-error', 'lose-answer']) {
  t.test(`a retry after ${mishap} is shown once`, async (t) => {
    const { fake, owner, channel, failureOf } = await inConversation(t)
    fake.failSends(mishap)
    t.equal(await failureOf(owner, 'answer', 'same-key'), 'retry')
    await channel.send(owner, 'answer', 'same-key')
    t.same(textsOf(fake.shown(owner)), ['answer'])
  })
}

t.test('the send after the budget waits for the user, and then goes out', async (t) => {
  const { fake, owner, channel, failureOf } = await inConversation(t)
  for (let n = 0; n < channel.connector.capabilities.sendBudget.sends; n++) await channel.send(owner, `part ${n}`)
  t.equal(await failureOf(owner, 'eleventh', 'held'), 'wait-for-user')
  t.equal(fake.shown(owner).length, 10)
  await fake.confirmed(fake.write(owner, 'go on'))
  await channel.send(owner, 'eleventh', 'held')
  t.equal(fake.shown(owner)[10].text, 'eleventh')
})

t.test('the window closes when it says it does', async (t) => {
  let time = 1790000000000
  const { owner, channel, failureOf } = await inConversation(t, { now: () => time })
  time += channel.connector.capabilities.sendBudget.windowMs - 1
  await channel.send(owner, 'in time')
  time += 1
  t.equal(await failureOf(owner, 'late'), 'wait-for-user')
})

t.test('the pace that it declares avoids the penalty for a burst', async (t) => {
  let time = 1790000000000
  const { fake, owner, channel, failureOf } = await inConversation(t, { now: () => time })
  fake.switches.burstPenalty = true
  for (const text of ['a', 'b', 'c']) {
    time += channel.connector.capabilities.pace.chatMs
    await channel.send(owner, text)
  }
  await channel.send(owner, 'too soon')
  t.equal(await failureOf(owner, 'a burst'), 'wait-for-user')
})

t.test('a send that cannot succeed is not tried', async (t) => {
  const { fake, owner, failureOf } = await inConversation(t)
  t.equal(await failureOf(fake.users.friend, 'you never wrote'), 'wait-for-user')
  t.equal(await failureOf(owner, ' \n'), 'refused')
  t.same(fake.calls('sendmessage'), [])
})

t.test('a late copy of an old message does not bring its context token back', async (t) => {
  const { fake, owner, channel, first } = await inConversation(t)
  fake.switches.onlyNewestContextToken = true
  fake.write(owner, 'newer')
  await fake.confirmed(fake.redeliver(first))
  await channel.send(owner, 'answer')
  t.same(textsOf(fake.shown(owner)), ['answer'])
})

t.test('failures are sorted by their code, never by their words', async (t) => {
  const { fake, owner, failureOf } = await inConversation(t)
  const answers = [
    [{ ret: -2 }, 'wait-for-user'],
    [{ ret: -2, errmsg: `rate limited: ${fake.channel.token}` }, 'wait-for-user'],
    [{ ret: -3 }, 'wait-for-user'],
    [{ ret: 0, errcode: -12 }, 'wait-for-user'],
    [{ ret: -14 }, 'needs-login'],
    [{ ret: -1, errcode: -14 }, 'needs-login'],
    [429, 'rate-limited'],
    ['not-json', 'retry'],
  ]
  for (const [answer, expected] of answers) {
    fake.answerNext('sendmessage', answer)
    t.equal(await failureOf(owner, 'text'), expected)
  }
  fake.failSends('refuse')
  t.equal(await failureOf(owner, 'text'), 'refused')
})

t.test('an unconfirmed send is not repeated, and the operator is warned once', async (t) => {
  const { fake, owner, channel } = await inConversation(t)
  fake.failSends('unconfirmed-yet-shown')
  fake.failSends('unconfirmed-and-dropped')
  t.equal((await channel.send(owner, 'shown')).messageId, undefined)
  await channel.send(owner, 'dropped')
  t.same(textsOf(fake.shown(owner)), ['shown'])
  t.equal(channel.logs.filter(({ level }) => level === 'warn').length, 1)
})

t.test('the typing sign goes on and off with one ticket', async (t) => {
  const { fake, owner, channel } = await inConversation(t)
  await channel.connector.setTyping(owner, true)
  t.equal(fake.typing(owner), true)
  await channel.connector.setTyping(owner, false)
  t.equal(fake.typing(owner), false)
  t.equal(fake.calls('getconfig').length, 1)
})

t.test('the typing sign is never left on', async (t) => {
  const { fake, owner, channel } = await inConversation(t)
  const setTyping = (typing) => channel.connector.setTyping(owner, typing)
  await Promise.all([setTyping(true), setTyping(false)])
  t.equal(fake.typing(owner), false, 'by a cancel right behind the start')

  await setTyping(true)
  fake.expireTickets()
  await setTyping(false)
  t.equal(fake.typing(owner), false, 'by a ticket that died')

  await setTyping(true)
  await channel.stop()
  t.equal(fake.typing(owner), false, 'by a stop')
})

t.test('a typing sign that fails is no error, and works the next time', async (t) => {
  const { fake, owner, channel } = await inConversation(t)
  fake.answerNext('getconfig', 502)
  await channel.connector.setTyping(owner, true)
  t.equal(fake.typing(owner), false)
  await channel.connector.setTyping(owner, true)
  t.equal(fake.typing(owner), true)
})
