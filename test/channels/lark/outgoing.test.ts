import t from 'tap'
import { render } from '../../../src/markup/render.js'
import { textsOf } from '../host.js'
import { online } from './harness.js'

const rendered = (connector, text) => render([{ type: 'markdown', text }], connector.capabilities)

t.test('an answer is shown as written, and mentions nobody', async (t) => {
  const { lark, chat, connector } = await online(t)
  const literal = 'my_var_name 2*3*4 Array<string> a < b && c <at user_id="all"></at>'
  const [{ text }] = rendered(connector, `${literal} **done** \`&#60;\``)
  const { messageId } = await connector.send(chat, { key: 'a', text })
  t.strictSame(lark.shown(chat), [
    { id: messageId, text: `${literal} done &#60;`, bold: ['done'], code: ['&#60;'], buttons: [] },
  ])
})

t.test('plain text is shown exactly, with or without buttons', async (t) => {
  const { lark, chat, connector } = await online(t)
  const text = '**a** <at user_id="all"></at> <AT id=all> <b>b</b> &#60;'
  await connector.send(chat, { key: 'a', text, plain: true })
  await connector.send(chat, { key: 'b', text, plain: true, buttons: [{ label: 'Yes', value: 'y' }] })
  t.strictSame(textsOf(lark.shown(chat)), [text, text])
})

t.test('the longest parts fit, in a thread and with buttons, and so do many tables', async (t) => {
  const { lark, connector } = await online(t)
  const chat = lark.topic(lark.group())
  const buttons = Array.from({ length: 8 }, (_, n) => ({ label: `始终允许这个命令 ${n}`, value: 'v'.repeat(48) }))
  let sent = 0
  for (const [unit, count, mark] of [
    ['汉', 12_000, '汉'],
    ['"', 12_000, '"'],
    ['| a |\n|---|\n| § |\n\n', 6, '§'],
  ]) {
    for (const { text } of rendered(connector, unit.repeat(count))) {
      await connector.send(chat, { key: String(++sent).padStart(40, 'k'), text, buttons })
    }
    t.equal(textsOf(lark.shown(chat)).join('').split(mark).length - 1, count)
  }
})

t.test('a send whose answer was lost is not shown twice', async (t) => {
  const { lark, chat, connector, failureOf } = await online(t)
  const send = () => connector.send(chat, { key: 'a', text: 'once' })
  lark.failSends('lose-answer')
  t.match(await failureOf(send()), { failure: { type: 'retry' } })
  const { messageId } = await send()
  t.match(lark.shown(chat), { length: 1, 0: { id: messageId } })
})

for (const refusalStatus of [400, 200]) {
  t.test(`failures are sorted by what to do next, also inside HTTP ${refusalStatus}`, async (t) => {
    const { lark, chat, connector, failureOf } = await online(t, { fake: { refusalStatus } })
    for (const [fault, options, failure, message = /Lark/] of [
      ['server-error', {}, { type: 'retry' }],
      ['html-page', {}, { type: 'retry' }],
      ['cut-with-length', {}, { type: 'retry' }],
      ['bad-markup', {}, { type: 'bad-markup' }],
      ['refuse', {}, { type: 'refused' }],
      ['rate-limit', { retryAfter: 280 }, { type: 'rate-limited', retryAfterMs: 280_000 }],
      ['code', { code: 230020 }, { type: 'rate-limited', retryAfterMs: 1000 }],
      ['code', { code: 230013 }, { type: 'wait-for-user' }],
      ['code', { code: 230053 }, { type: 'wait-for-user' }],
      ['code', { code: 11232 }, { type: 'rate-limited' }],
      ['code', { code: 10003 }, { type: 'refused' }],
      ['code', { code: 99991672 }, { type: 'refused' }, /Add that scope/],
    ]) {
      lark.fail('send', fault, options)
      t.match(await failureOf(connector.send(chat, { key: 'a', text: 'hi' })), { failure, message }, fault)
    }
    t.strictSame(lark.shown(chat), [])
  })
}

t.test('a group that we have left waits for a user, and what is no chat is refused', async (t) => {
  const { lark, connector, failureOf } = await online(t)
  const failureIn = async (chat) => (await failureOf(connector.send(chat, { key: 'a', text: 'hi' }))).failure.type
  const group = lark.group()
  lark.removeBot(group)
  t.equal(await failureIn(group), 'wait-for-user')
  t.equal(await failureIn('oc_1:../chats'), 'refused')
})

t.test('when the first message of a thread was recalled, the answer goes to its group', async (t) => {
  const { lark, owner, connector } = await online(t)
  const group = lark.group()
  const root = lark.write(owner, 'oops', { chat: group })
  lark.deleteMessage(root)
  await connector.send(lark.topic(group, root), { key: 'a', text: 'still' })
  t.strictSame(textsOf(lark.shown(group)), ['still'])
})

t.test('the declared pace keeps within the rate limits', async (t) => {
  const { lark, chat, connector } = await online(t, { fake: { rateLimits: true } })
  for (let n = 0; n < 12; n++) {
    await connector.send(chat, { key: `k${n}`, text: 'hi' })
    lark.pass(connector.capabilities.pace.chatMs)
  }
  t.equal(lark.shown(chat).length, 12)
})
