import t from 'tap'
import { textsOf } from '../host.js'
import { online } from './harness.js'

const BUTTONS = [
  { label: 'Allow', value: 'a'.repeat(48) },
  { label: 'Deny', value: 'deny' },
]
const frame = (text, handle = undefined, progress = '') => ({ key: 'live-1', text, progress, handle })

t.test('HTML is shown formatted, plain text as it is, and neither with a link preview', async (t) => {
  const { telegram, owner, connector } = await online(t)
  const html = '<b>注意：</b>a &lt; b <pre><code class="language-ts">x &amp;&amp; y</code></pre>'
  const { messageId } = await connector.send(owner, { key: 'a', text: html })
  await connector.send(owner, { key: 'b', text: '<b>&lt;', plain: true })
  const [formatted, plain] = telegram.shown(owner)
  t.strictSame(formatted, {
    id: messageId,
    text: '注意：a < b x && y',
    bold: ['注意：'],
    code: ['x && y'],
    buttons: [],
  })
  t.equal(plain.text, '<b>&lt;')
  const sends = telegram.calls.filter(({ method }) => method === 'sendMessage')
  t.ok(sends.every(({ payload }) => payload.link_preview_options.is_disabled))
})

for (const [fault, failure, shown] of [
  ['server-error', { type: 'retry' }, 0],
  ['rate-limit', { type: 'rate-limited', retryAfterMs: 1000 }, 0],
  ['bad-markup', { type: 'bad-markup' }, 0],
  ['refuse', { type: 'refused' }, 0],
  ['lose-answer', { type: 'retry' }, 1],
  ['html-page', { type: 'retry' }, 0],
  ['cut-chunked', { type: 'retry' }, 0],
]) {
  t.test(`${fault} on a send is "${failure.type}", after one attempt`, async (t) => {
    const { telegram, owner, friend, connector, failureOf } = await online(t)
    telegram.failSends(fault, 1, owner)
    await connector.send(friend, { key: 'a', text: 'not hit' })
    const error = await failureOf(connector.send(owner, { key: 'b', text: 'private words' }))
    t.strictSame(error.failure, failure)
    t.notMatch(JSON.stringify([error.message, error]), 'private words')
    t.equal(telegram.shown(owner).length, shown)
  })
}

t.test('a send that gets no whole answer ends at its deadline', async (t) => {
  const { telegram, owner, connector, failureOf } = await online(t, { timing: { callMs: 300 } })
  for (const fault of ['silence', 'cut-with-length']) {
    telegram.failSends(fault)
    t.strictSame((await failureOf(connector.send(owner, { key: 'a', text: 'hi' }))).failure, { type: 'retry' })
  }
})

t.test(
  'a blocked bot waits for the user, an unknown chat is refused, and a revoked token needs the operator',
  async (t) => {
    const { telegram, owner, connector, failureOf } = await online(t)
    const outcome = async (chat) => (await failureOf(connector.send(chat, { key: 'a', text: 'hi' }))).failure.type
    telegram.block(owner)
    t.equal(await outcome(owner), 'wait-for-user')
    for (const chat of ['12', `${telegram.group()}:99`, 'somebody']) t.equal(await outcome(chat), 'refused', chat)
    telegram.revoke()
    t.equal(await outcome(owner), 'needs-operator')
  },
)

t.test('an answer follows a group that became a supergroup', async (t) => {
  const { telegram, connector } = await online(t)
  const [group, supergroup] = [telegram.group(), telegram.group()]
  const replaces = await connector.showLive(group, frame('do'))
  telegram.upgrade(group, supergroup)
  await connector.send(group, { key: 'a', text: 'done', replaces })
  t.strictSame(textsOf(telegram.shown(supergroup)), ['done'])
})

t.test('in a private chat the answer grows as one draft, and only the final one stays', async (t) => {
  const { telegram, owner, connector } = await online(t)
  let handle = await connector.showLive(owner, frame(''))
  handle = await connector.showLive(owner, frame('<b>So</b> far', handle, '<i>Reading</i>'))
  t.equal(telegram.preview(owner), 'So far\n\nReading')
  t.strictSame(telegram.shown(owner), [])
  t.equal(new Set(telegram.calls.flatMap(({ payload }) => payload.draft_id ?? [])).size, 1)
  await connector.send(owner, { key: 'a', text: 'So far, so good', replaces: handle })
  t.equal(telegram.preview(owner), undefined)
  t.strictSame(textsOf(telegram.shown(owner)), ['So far, so good'])
})

for (const [where, fake, chatIn] of [
  ['in a group', {}, (telegram) => telegram.group()],
  ['in a topic', {}, (telegram) => telegram.topic(telegram.group())],
  ['on a server without drafts', { drafts: false }, (telegram) => telegram.users.owner],
]) {
  t.test(`${where} the answer grows in one message, which becomes the final one`, async (t) => {
    const { telegram, connector } = await online(t, { fake })
    const chat = chatIn(telegram)
    let handle = await connector.showLive(chat, frame(''))
    handle = await connector.showLive(chat, frame('So far', handle))
    handle = await connector.showLive(chat, frame('So far', handle))
    const [live] = telegram.shown(chat)
    t.equal(live.text, 'So far')
    const final = { key: 'a', text: 'So far, so good', replaces: handle }
    t.strictSame(await connector.send(chat, final), { messageId: live.id })
    t.strictSame(await connector.send(chat, final), { messageId: live.id }, 'a second attempt changes nothing')
    t.strictSame(textsOf(telegram.shown(chat)), ['So far, so good'])
  })
}

t.test('a live message that somebody deleted is sent anew', async (t) => {
  const { telegram, connector } = await online(t)
  const chat = telegram.group()
  let handle = await connector.showLive(chat, frame('one'))
  telegram.deleteMessage(telegram.shown(chat)[0])
  handle = await connector.showLive(chat, frame('two', handle))
  t.strictSame(textsOf(telegram.shown(chat)), ['two'])
  telegram.deleteMessage(telegram.shown(chat)[0])
  await connector.send(chat, { key: 'a', text: 'three', replaces: handle })
  t.strictSame(textsOf(telegram.shown(chat)), ['three'])
})

t.test('a frame that fills the declared limit still fits', async (t) => {
  const { telegram, owner, connector } = await online(t)
  await connector.showLive(owner, frame('a'.repeat(connector.capabilities.maxText.length - 1), undefined, 'b'))
  t.equal(telegram.preview(owner).length, 4096)
})

t.test('a press names who pressed and where, gets its line, and the question can be closed', async (t) => {
  const presses = []
  const press = async (pressed) => (presses.push(pressed) === 1 ? 'Not yours to answer' : undefined)
  const { telegram, owner, stranger, connector } = await online(t, { press })
  const chat = telegram.topic(telegram.group())
  const { messageId } = await connector.send(chat, { key: 'a', text: 'Run it?', buttons: BUTTONS })
  const [question] = telegram.shown(chat)
  t.strictSame(question.buttons, BUTTONS)

  const handles = [telegram.press(stranger, question, 'Allow'), telegram.press(owner, question, 'Deny')]
  await telegram.until(() => handles.every((handle) => telegram.pressAnswer(handle) !== undefined))
  t.strictSame(handles.map(telegram.pressAnswer), ['Not yours to answer', ''])
  t.hasStrict(presses, [
    { chat, sender: { id: stranger }, value: BUTTONS[0].value },
    { chat, sender: { id: owner }, value: 'deny' },
  ])
  t.not(presses[0].id, presses[1].id)
  await telegram.confirmed(telegram.redeliver(handles[1]))
  t.equal(presses[2].id, presses[1].id, 'a press that comes again keeps its id, and its late answer does no harm')

  await connector.closeQuestion(chat, messageId, '<b>Denied</b>')
  t.strictSame(telegram.shown(chat), [{ id: messageId, text: 'Denied', bold: ['Denied'], code: [], buttons: [] }])
})

t.test('messages and presses of one poll keep their order', async (t) => {
  const order = []
  const { telegram, owner, connector } = await online(t, {
    receive: async (messages) => order.push(...textsOf(messages)),
    press: async ({ value }) => void order.push(value),
  })
  await connector.send(owner, { key: 'a', text: 'Run it?', buttons: BUTTONS })
  telegram.write(owner, 'first')
  telegram.write(owner, 'second')
  telegram.press(owner, telegram.shown(owner)[0], 'Deny')
  await telegram.confirmed(telegram.write(owner, 'last'))
  t.strictSame(order, ['first', 'second', 'deny', 'last'])
})

t.test('typing and a draft last until the declared time to show them again', async (t) => {
  let time = 0
  const { telegram, owner, connector } = await online(t, { fake: { now: () => time } })
  await connector.setTyping(owner, false)
  t.notOk(telegram.typing(owner))
  await connector.setTyping(owner, true)
  await connector.showLive(owner, frame('So far'))
  time = connector.capabilities.typing.repeatMs
  t.ok(telegram.typing(owner))
  time = connector.capabilities.live.refreshMs
  t.strictSame([telegram.typing(owner), telegram.preview(owner)], [false, 'So far'])
})

t.test('the declared pace stays within the rate limits', async (t) => {
  let time = 0
  const { telegram, owner, connector } = await online(t, { fake: { now: () => time, rateLimits: true } })
  const { chatMs, groupMs, overallPerSecond } = connector.capabilities.pace
  const group = telegram.group()
  for (const [chatFor, gapMs] of [
    [() => owner, chatMs],
    [() => group, groupMs],
    [telegram.user, 1000 / overallPerSecond],
  ]) {
    for (let n = 0; n < 40; n++, time += gapMs) await connector.send(chatFor(n), { key: `k${n}`, text: 'hi' })
  }
  t.strictSame(telegram.violations, [])
})
