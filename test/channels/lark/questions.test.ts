import t from 'tap'
import { held } from '../host.js'
import { online } from './harness.js'

const BUTTONS = [
  { label: 'Allow', value: 'q1:allow' },
  { label: 'Deny', value: 'q1:deny' },
]
const CLOSED = { length: 1, 0: { text: 'Allowed', bold: ['Allowed'], buttons: { length: 0 } } }

/** A connector that has asked a question in a thread. */
async function asking(t, overrides = {}) {
  const running = await online(t, overrides)
  const { lark, connector } = running
  const chat = lark.topic(lark.group())
  const { messageId } = await connector.send(chat, { key: 'q', text: 'Run `ls`?', buttons: BUTTONS })
  const close = () => connector.closeQuestion(chat, messageId, '**Allowed**')
  return { ...running, chat, close, question: lark.shown(chat)[0] }
}

t.test('a press names its thread and whoever pressed, and keeps its id when it comes again', async (t) => {
  const { lark, owner, stranger, chat, question, presses } = await asking(t)
  t.strictSame(question.buttons, BUTTONS)
  const press = lark.press(owner, question, 'Allow')
  await lark.confirmed(press)
  await lark.confirmed(lark.redeliver(press))
  await lark.confirmed(lark.press(stranger, question, 'Deny'))
  t.has(presses[0], { chat, sender: { id: owner }, value: 'q1:allow' })
  t.strictSame(presses[1], presses[0])
  t.has(presses[2], { chat, sender: { id: stranger }, value: 'q1:deny' })
  t.not(presses[2].id, presses[0].id)
})

t.test('a press on a forwarded card belongs to the chat that it was made in', async (t) => {
  const { lark, owner, question, presses } = await asking(t)
  const forwardedTo = lark.group()
  await lark.confirmed(lark.press(owner, question, 'Allow', { forwardedTo }))
  t.equal(presses[0].chat, forwardedTo)
})

t.test('closing takes the buttons away, and an old button still gets its line', async (t) => {
  const { lark, owner, chat, question, close } = await asking(t, { press: async () => 'Already decided' })
  await close()
  t.match(lark.shown(chat), CLOSED)
  const press = lark.press(owner, question, 'Deny')
  await lark.confirmed(press)
  t.equal(lark.pressAnswer(press), 'Already decided')
})

t.test('a question can be closed while its press is being handled', async (t) => {
  const pressing = held()
  const { lark, owner, chat, question, close } = await asking(t, { press: pressing.hold })
  const press = lark.press(owner, question, 'Allow')
  await pressing.called
  await close()
  pressing.release()
  await lark.confirmed(press)
  t.match(lark.shown(chat), CLOSED)
})

t.test('closing outlasts a card that is still locked, and does not mind one that is gone', async (t) => {
  const { lark, chat, question, close } = await asking(t)
  lark.fail('replace', 'code', { code: 200810 })
  await close()
  t.match(lark.shown(chat), CLOSED)
  lark.deleteMessage(question)
  await t.resolves(close())
})
