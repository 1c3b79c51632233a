import fc from 'fast-check'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { filePart } from '../support/samples.js'
import { whenever } from '../support/waiting.js'
import { anyText, DEEP, errorsOf, INTERNAL, jsonLike, seeded } from './support.js'

const gateway = await Gateway.start(t, (config) => {
  config.protocol.agent.sessionsPerProcess = 1000
})
const file = filePart('a.txt', 'text/plain', 'words')

t.test('every WebSocket frame is confirmed or refused, and the socket stays open', async (t) => {
  const chat = await gateway.socket('frames')
  const message = { type: 'message', id: '', text: 'hello', senderId: 'me' }
  const frames = fc.oneof(
    { weight: 10, arbitrary: jsonLike(message, { ...message, files: [file] }, { type: 'ping' }) },
    fc.uint8Array(),
  )
  const sent = [...fc.sample(frames, seeded(300)), DEEP]
  for (const frame of sent) chat.socket.send(frame)
  const verdicts = () => chat.frames.filter(({ type }) => ['accepted', 'error', 'pong'].includes(type))
  await whenever(chat.events, 'frame', () => verdicts().length >= sent.length)
  t.equal(await chat.ask('echo still here'), 'still here')
  t.equal(verdicts().length, sent.length + 1)
  t.same(
    chat.all('error').filter(({ message }) => INTERNAL.test(message)),
    [],
  )
})

t.test('every HTTP body is answered, or refused as the mistake of the client', async (t) => {
  const user = { id: 'm', role: 'user', parts: [{ type: 'text', text: 'hello' }, file] }
  const asked = { toolCallId: 't', state: 'approval-responded', approval: { id: 'q19a0b0c0d0e0f1a2b', approved: true } }
  const bodies = jsonLike(
    { id: 'a', message: 'hello', senderId: 'me' },
    { id: 'a', messages: [{ role: 'system', content: 'hi' }, user], trigger: 'submit-message', messageId: 'n' },
    { chatId: 'a', messages: [{ id: 'n', role: 'assistant', parts: [asked, asked] }] },
  )
  const odd = { toString: 1 }
  const known = [
    { id: 'a', messages: [{ role: odd, text: 'hi' }, user] },
    {
      id: 'a',
      messages: [{ role: 'assistant', parts: [{ ...asked, approval: { id: odd } }, asked, { ...asked, state: odd }] }],
    },
  ]
  const statuses = new Set()
  for (const body of [...fc.sample(bodies, seeded(150)), ...known, DEEP]) {
    const { status, json } = await gateway.http.request('POST', '/chat', body)
    if (status !== 200 && !(status === 400 && json.error)) t.fail(`status ${status}`, { body })
    statuses.add(status)
  }
  t.same([...statuses].sort(), [200, 400])
})

t.test('a role is only a word', async (t) => {
  const messages = [
    { role: 'constructor', text: 'earlier' },
    { role: 'user', text: 'now' },
  ]
  t.equal(await (await gateway.http.post({ id: 'roles', messages })).answer(), 'heard: earlier\nnow')
})

t.test('no chat id in a path is an error of the server', async (t) => {
  const failures = []
  for (const id of fc.sample(anyText, seeded(20))) {
    for (const segment of [encodeURIComponent(id.toWellFormed()), escape(id)]) {
      for (const path of [`/chat/${segment}/stream`, `/chat/sessions/${segment}`, `/chat/files/a/b/${segment}`]) {
        if ((await gateway.http.request('GET', path)).status >= 500) failures.push(path)
      }
    }
  }
  t.same(failures, [])
})

t.test('throughout', async (t) => t.same(errorsOf(gateway), []))
