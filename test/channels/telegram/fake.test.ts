// The other tests prove something only as far as the fake is strict.
import t from 'tap'
import { startTelegram } from '../../fakes/telegram.js'

async function start(t) {
  const clock = { time: 0 }
  const telegram = await startTelegram({ now: () => clock.time })
  t.teardown(telegram.close)
  const send = (chat, fields = {}) => telegram.call('sendMessage', { chat_id: Number(chat), text: 'hi', ...fields })
  return { telegram, clock, send }
}

t.test('what Telegram would refuse is refused and recorded', async (t) => {
  const { telegram, send } = await start(t)
  const html = (text) => ({ text, parse_mode: 'HTML' })
  const cases = [
    ...['a<br>b', 'a < b', '<b>a', '<b><i>a</b></i>', '<span>a</span>', '<code><b>a</b></code>'].map((text) => [
      html(text),
      /can't parse entities/,
    ]),
    [html('<b> </b>'), /must be non-empty/],
    [html('<b></b>'.repeat(5000)), /text is too long/],
    [{ text: 'a'.repeat(4097) }, /message is too long/],
    [{ text: '\ud83d' }, /UTF-8/],
    [{ reply_markup: { inline_keyboard: [[{ text: 'a', callback_data: '字'.repeat(22) }]] } }, /BUTTON_DATA_INVALID/],
  ]
  for (const [n, [fields, description]] of cases.entries()) {
    t.match(await send(telegram.user(n), fields), { error_code: 400, description })
  }
  const draft = { chat_id: Number(telegram.group()), draft_id: 1, text: 'a' }
  t.match(await telegram.call('sendMessageDraft', draft), { description: /TEXTDRAFT_PEER_INVALID/ })
  t.equal(telegram.violations.length, cases.length + 1)
})

t.test('too many sends get 429 until the wait is over', async (t) => {
  const { telegram, clock, send } = await start(t)
  const group = telegram.group()
  for (const [chatFor, allowed, retry_after] of [
    [() => telegram.users.owner, 5, 4],
    [() => group, 20, 60],
    [telegram.user, 30, 1],
  ]) {
    clock.time += 60_000
    for (let n = 0; n < allowed; n++) await send(chatFor(n))
    t.match(await send(chatFor(allowed)), { error_code: 429, parameters: { retry_after } })
    clock.time += retry_after * 1000 - 500
    t.match(await send(chatFor(allowed)), { error_code: 429 })
    clock.time += 500
    t.match(await send(chatFor(allowed)), { ok: true })
  }
})

t.test('an update stays until a higher offset comes, and a press for 150 s at most', async (t) => {
  const { telegram, clock, send } = await start(t)
  const { owner } = telegram.users
  const poll = async (offset = 0) => (await telegram.call('getUpdates', { offset })).result
  await send(owner, { reply_markup: { inline_keyboard: [[{ text: 'Go', callback_data: 'go' }]] } })
  telegram.write(owner, 'hi')
  telegram.press(owner, telegram.shown(owner)[0], 'Go')
  const [first, ...rest] = await poll()
  t.equal(rest.length, 1)
  clock.time += 150_000
  t.strictSame(await poll(first.update_id), [first])
  t.strictSame(await poll(first.update_id + 1), [])
})
