import t from 'tap'
import { WebSocket } from 'ws'
import { Gateway } from '../../support/gateway.js'
import { HttpClient } from '../../support/http-client.js'
import { steps } from '../../support/prompts.js'

const gateway = await Gateway.start(t, (config) => {
  config.protocol.agent.sessionsPerProcess = 100
})
const diff = { type: 'diff', path: 'a.txt', oldText: 'old', newText: 'new' }
const busyTurn = steps(
  { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'hm' } },
  'Editing.',
  { sessionUpdate: 'tool_call', toolCallId: 't', title: 'Edit', status: 'pending', rawInput: { a: 1 } },
  { sessionUpdate: 'tool_call_update', toolCallId: 't', status: 'completed', content: [diff] },
  { sessionUpdate: 'plan', entries: [{ content: 'do', priority: 'low', status: 'pending' }] },
  { sessionUpdate: 'agent_message_chunk', content: { type: 'image', mimeType: 'image/png', data: 'AAAA' } },
  'Done.',
)

t.test('a turn is the frames that tia-gateway 0.4 sent, on every socket of its chat', async (t) => {
  const [chat, twin] = [await gateway.socket('turn'), await gateway.socket('turn')]
  await twin.end(chat.send(busyTurn, 'm1'))
  await chat.end('m1')
  const event = (fields) => ({ type: 'protocol-event', event: { source: 'acp', ...fields } })
  t.same(chat.frames, [
    { type: 'ready', channelId: 'ws', chatId: 'turn' },
    { type: 'accepted', id: 'm1' },
    { type: 'typing' },
    { type: 'text-delta', delta: 'Editing.' },
    event({ type: 'tool-call', toolCallId: 't', title: 'Edit', status: 'pending', rawInput: { a: 1 } }),
    event({ type: 'tool-call-update', toolCallId: 't', status: 'completed', content: [diff] }),
    event({ type: 'plan', entries: [{ content: 'do', status: 'pending' }] }),
    { type: 'text-delta', delta: 'Done.' },
    {
      type: 'message',
      text: 'Editing.\n```diff\n--- a.txt\n- old\n+ new\n```\nDone.',
      replyTo: 'm1',
      outcome: 'completed',
      files: [{ name: 'image.png', mediaType: 'image/png', url: 'data:image/png;base64,AAAA' }],
    },
  ])
  t.same(twin.frames, chat.frames.toSpliced(1, 1))
})

t.test('--show-thoughts and --show-tools add their frames', async (t) => {
  const chat = await (await Gateway.start(t, undefined, '--show-thoughts', '--show-tools')).socket('shown')
  await chat.ask(busyTurn)
  t.same(chat.all('reasoning-delta'), [{ type: 'reasoning-delta', delta: 'hm' }])
  t.equal(chat.streamed, 'Editing.[Tool] Edit (pending)\n[Tool] Edit (completed)\nDone.')
})

t.test('bad input gets an error frame, and the socket stays open', async (t) => {
  const chat = await gateway.socket()
  const frames = [
    '{',
    'null',
    '{"type":"other"}',
    '{"type":"message","text":" ","id":"e"}',
    '{"type":"message","text":"a","id":7497484083968569736}',
  ]
  for (const frame of [...frames, '{"type":"ping"}']) chat.socket.send(frame)
  t.equal(await chat.ask('echo still here'), 'still here')
  t.match(chat.frames.slice(0, 7), [
    { type: 'ready', chatId: /^[0-9a-f-]{36}$/ },
    { type: 'error', message: /^Invalid WebSocket message: / },
    { type: 'error', message: 'Unsupported WebSocket message type.' },
    { type: 'error', message: 'Unsupported WebSocket message type.' },
    { type: 'error', message: 'Message text is required.', replyTo: 'e' },
    { type: 'error', message: /"id" must be a string/ },
    { type: 'pong' },
  ])
  await t.rejects(gateway.socket('x'.repeat(600)), /400/)
})

t.test('a frame past the limit closes its socket with 1009', async (t) => {
  const chat = await gateway.socket('huge')
  // A masked text frame that announces 112 MiB.
  const head = Buffer.from([0x81, 0xff, 0, 0, 0, 0, 0x07, 0, 0, 0, 0, 0, 0, 0])
  chat.socket._socket.write(head)
  t.equal(await chat.closed, 1009)
})

t.test('a flood of messages is answered one by one, in order; the same words twice are two messages', async (t) => {
  const chat = await gateway.socket('flood')
  const ids = Array.from({ length: 600 }, () => chat.send('echo yes'))
  await chat.end(ids.at(-1))
  t.same(
    chat.all('accepted').map(({ id }) => id),
    ids,
  )
  t.same(
    chat.all('message').map(({ replyTo }) => replyTo),
    ids,
  )
})

t.test('a socket that stalls holds up no other, and an answer that it never took is kept', async (t) => {
  const stalled = await gateway.socket('stalled')
  const id = await stalled.stored(steps({ gate: 'stalled' }, { verb: 'bulk', args: '2000 10000' }))
  stalled.socket.pause()
  gateway.home.openGate('stalled')
  await gateway.logged(({ msg, chat }) => msg === 'turn' && chat === 'ws:stalled')
  t.equal(await (await gateway.socket('other')).ask('echo free'), 'free')
  stalled.socket.terminate()
  t.equal((await (await gateway.socket('stalled')).end(id)).text.length, 20_000_000)
})

t.test('an answer written to a connection that had died is sent again, unlike one that was read', async (t) => {
  const dying = await gateway.socket('dying')
  const id = await dying.stored('hold dying')
  const witness = await gateway.socket('witness')
  dying.socket.pause()
  gateway.home.openGate('dying')
  await gateway.logged(({ msg, chat }) => msg === 'turn' && chat === 'ws:dying')
  await witness.ask('echo it has been written by now')
  dying.socket.terminate()

  const hasty = await gateway.socket('dying')
  t.equal((await hasty.end(id)).text, 'before after')
  hasty.socket.on('message', (data) => JSON.parse(data).replyTo && hasty.socket.close())
  hasty.send('echo goodbye')
  await hasty.closed
  const last = await gateway.socket('dying')
  await last.ask('echo last')
  t.equal(last.all('message').length, 1)
})

t.test('a client that hangs up on a frame too large for it has not read the answer', async (t) => {
  const { url, token } = gateway.link('ws')
  const small = new WebSocket(`${url}?chatId=small&token=${token}`, { maxPayload: 100_000 })
  small.on('open', () => small.send(JSON.stringify({ type: 'message', id: 'long', text: 'bulk 1 200000' })))
  await new Promise((closed) => small.on('error', () => {}).on('close', closed))
  await gateway.logged(({ msg, chat }) => msg === 'turn' && chat === 'ws:small')
  const again = new WebSocket(small.url, { maxPayload: 100_000 })
  await new Promise((closed) => again.on('error', () => {}).on('close', closed))
  t.equal((await (await gateway.socket('small')).end('long')).text.length, 200_000)
})

t.test('a socket that joins a busy chat gets no answer twice', async (t) => {
  const busy = await gateway.socket('busy')
  busy.events.on('frame', () => busy.frames.pop().replyTo && busy.send('/queue'))
  t.teardown(() => busy.close())
  for (let i = 0; i < 16; i++) busy.send('/queue')
  const repeated = []
  for (let i = 0; i < 20; i++) {
    const joiner = await gateway.socket('busy')
    await joiner.ask('/queue')
    await joiner.close()
    const ids = joiner.all('message').map(({ replyTo }) => replyTo)
    repeated.push(...ids.filter((id, index) => ids.indexOf(id) < index))
  }
  t.same(repeated, [])
})

t.test('a plain request describes the channel', async (t) => {
  const plain = new HttpClient({ url: gateway.link('ws').url })
  t.same((await plain.request('GET', '/ws')).json, { channelId: 'ws', type: 'websocket', path: '/ws' })
  t.equal((await plain.request('GET', '/other')).status, 404)
  t.equal(
    (await plain.request('GET', '/other', undefined, { connection: 'upgrade', upgrade: 'websocket' })).status,
    404,
  )
})
