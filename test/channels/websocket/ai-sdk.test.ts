import { once } from 'node:events'
import t from 'tap'
import { WebSocket } from 'ws'
import { AI_VERSIONS, aiChat } from '../../support/ai-chat.js'
import { Gateway } from '../../support/gateway.js'
import { streamedWords } from '../../support/prompts.js'
import { eventually } from '../../support/waiting.js'

const ai = await AI_VERSIONS[7]()
const gateway = await Gateway.start(t)
const { home } = gateway
const link = gateway.link('ws')
const url = `${link.url}/ai-sdk`

function connect(t, token = link.token) {
  const transport = new ai.WebSocketChatTransport({ url, params: { token }, webSocket: WebSocket })
  t.teardown(() => transport.close())
  return { transport, chat: (id, messages) => aiChat(ai, link, id, messages, transport) }
}

t.test('one socket carries the answers of several chats at once', async (t) => {
  const { chat } = connect(t)
  const words = streamedWords(300).join('')
  const answers = await Promise.all([chat('a').ask('stream 300'), chat('b').ask('stream 300'), chat('c').ask('echo c')])
  t.same(answers, [words, words, 'c'])
  t.ok(await eventually(async () => (await gateway.call('status')).outbox === 0), 'and they count as delivered')
})

t.test('a tool is approved, and another denied', async (t) => {
  const chat = connect(t).chat('approvals')
  await chat.ask('ask make deploy')
  t.match(chat.asking, { input: { command: 'make deploy' } })
  await chat.answer(true)
  t.equal(chat.text, 'outcome:allow_once')
  await chat.ask('ask make clean')
  await chat.answer(false)
  t.equal(chat.text, 'outcome:reject_once')
  t.equal(chat.messages.length, 4)
})

t.test('a turn outlives its socket, and another resumes it from its start', async (t) => {
  const first = connect(t)
  const cut = first.chat('resume')
  void cut.sendMessage({ text: 'hold resume' })
  await cut.until(() => cut.messages.length === 2 && cut.text === 'before ')
  first.transport.close()

  const chat = connect(t).chat('resume', cut.messages.slice(0, 1))
  const resumed = chat.resumeStream()
  await chat.until(() => chat.text === 'before ')
  home.openGate('resume')
  await resumed
  t.equal(chat.text, 'before after')
  await chat.resumeStream()
  t.same([chat.status, chat.messages.length], ['ready', 2], 'with nothing running, a resume changes nothing')
})

t.test('a resume stops at the open approval, which can then be answered', async (t) => {
  await connect(t).chat('reload').ask('ask make test')
  const chat = connect(t).chat('reload')
  await chat.resumeStream()
  await chat.answer(true)
  t.equal(chat.text, 'outcome:allow_once')
})

t.test('stop() cancels the turn, and a failure is an error', async (t) => {
  const chat = connect(t).chat('stop')
  void chat.sendMessage({ text: 'hold never' })
  await chat.until(() => chat.messages.length === 2 && chat.text === 'before ')
  await chat.stop()
  await gateway.actorWhen('session/ws:stop', ({ activity }) => activity === 'idle')
  await t.rejects(chat.ask('fail -32603 out of order'), /out of order/)
})

t.test('a wrong token and bad frames are refused', async (t) => {
  await t.rejects(connect(t, 'wrong').chat('x').ask('echo no'))
  const socket = new WebSocket(`${url}?token=${link.token}`)
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'send', requestId: 'r', id: 'x', messages: [] }))
  t.match(JSON.parse((await once(socket, 'message'))[0]), { type: 'error', requestId: 'r', errorText: /content/ })
  socket.send('nonsense')
  t.equal((await once(socket, 'close'))[0], 1008)
})
