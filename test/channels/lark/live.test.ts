import t from 'tap'
import { textsOf } from '../host.js'
import { online, run } from './harness.js'

/** A connector with one live answer, which keeps the handle as the gateway does. */
async function answering(t) {
  const running = await online(t)
  let handle
  return {
    ...running,
    async show(text, progress = '', connector = running.connector) {
      handle = await connector.showLive(running.chat, { key: 'k', handle, text, progress })
      return handle
    },
    finish: (text, more = {}, connector = running.connector) =>
      connector.send(running.chat, { key: 'k', text, replaces: handle, ...more }),
  }
}

t.test('an answer grows in one card, with its progress folded inside, and that card becomes the answer', async (t) => {
  const { lark, chat, show, finish } = await answering(t)
  await show('', 'Reading a.ts')
  const { id } = lark.live(chat)
  for (const [text, progress] of [
    ['hel', 'Reading a.ts'],
    ['hello', 'Running tests'],
    ['hello 10', ''],
    ['hello 100', ''],
  ]) {
    await show(text, progress)
    t.has(lark.live(chat), { id, text, progress })
  }
  t.equal(lark.callsOf('stream').length, 2)
  t.strictSame(lark.shown(chat), [])

  t.strictSame(await finish('hello **100**'), { messageId: id })
  t.match(lark.shown(chat), { length: 1, 0: { id, text: 'hello 100', bold: ['100'] } })
  t.equal(lark.preview(chat), undefined)
})

t.test('it goes on in the same card after each shut-off, and can be finished after one', async (t) => {
  const { lark, chat, show, finish } = await answering(t)
  await show('a')
  for (const text of ['ab', 'abc']) {
    lark.pass(600_000)
    t.equal(lark.preview(chat), undefined)
    await show(text)
    t.equal(lark.preview(chat), text)
  }
  lark.pass(600_000)
  await finish('abcd')
  t.strictSame(textsOf(lark.shown(chat)), ['abcd'])
})

t.test('a restarted connector goes on with a handle that is several frames old', async (t) => {
  const { lark, chat, show, finish, stop } = await answering(t)
  const replaces = await show('a')
  for (const text of ['ab', 'abc']) await show(text, text)
  await stop()
  const { connector, reports } = await run(lark)
  await lark.until(() => reports.length)
  await finish('abcd', { replaces }, connector)
  t.strictSame(textsOf(lark.shown(chat)), ['abcd'])
})

for (const call of ['create', 'send']) {
  t.test(`a first frame that lost the answer to its ${call} leaves one card`, async (t) => {
    const { lark, chat, show, finish, failureOf } = await answering(t)
    lark.fail(call, 'lose-answer')
    t.match(await failureOf(show('a')), { failure: { type: 'retry' } })
    await show('ab')
    t.equal(lark.preview(chat), 'ab')
    await finish('abc')
    t.strictSame([textsOf(lark.shown(chat)), lark.preview(chat)], [['abc'], undefined])
  })
}

t.test('when a restart lost the first handle, the answer still arrives', async (t) => {
  const { lark, chat, connector, show, finish, stop } = await answering(t)
  await connector.showLive(chat, { key: 'k', text: 'a', progress: '' })
  await stop()
  const next = await run(lark)
  await show('ab', '', next.connector)
  await finish('abc', {}, next.connector)
  t.strictSame(textsOf(lark.shown(chat)), ['abc'])
})

t.test('a card that has expired gives way to a new one', async (t) => {
  const { lark, chat, show, finish } = await answering(t)
  const twoWeeks = 14 * 24 * 3600_000
  await show('a')
  lark.pass(twoWeeks)
  await show('ab')
  t.equal(lark.preview(chat), 'ab')
  lark.pass(twoWeeks)
  await finish('abc')
  t.equal(lark.shown(chat).at(-1).text, 'abc')
})

t.test('when the live message was recalled, the answer is sent anew', async (t) => {
  const { lark, chat, show, finish } = await answering(t)
  await show('a')
  lark.deleteMessage(lark.live(chat))
  await finish('ab')
  t.strictSame(textsOf(lark.shown(chat)), ['ab'])
})

t.test('a finish that fails says so, and the plain one after it takes the same card', async (t) => {
  const { lark, owner, chat, show, finish, failureOf } = await answering(t)
  lark.failSends('lose-answer', 1, owner)
  lark.failSends('bad-markup', 5, owner)
  await show('a')
  t.match(await failureOf(finish('**ab**')), { failure: { type: 'retry' } })
  t.match(await failureOf(finish('**ab**')), { failure: { type: 'bad-markup' } })
  lark.fail('get', 'code', { code: 99991672 })
  await finish('<at id=all> **ab**', { plain: true })
  t.strictSame(textsOf(lark.shown(chat)), ['<at id=all> **ab**'])
})

t.test('text and progress may fill the limit in any shares', async (t) => {
  const { lark, chat, connector, show } = await answering(t)
  const most = 'x'.repeat(connector.capabilities.maxText.length - 1)
  await show('a', most)
  await show(most, 'b')
  t.equal(lark.preview(chat), `${most}\n\nb`)
})
