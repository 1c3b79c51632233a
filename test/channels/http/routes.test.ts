import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import t from 'tap'
import { Gateway } from '../../support/gateway.js'
import { HttpClient } from '../../support/http-client.js'
import { attachedTo, filePart } from '../../support/samples.js'

const gateway = await Gateway.start(t, (config) => {
  config.protocol.agent.sessionsPerProcess = 100
  config.gateway.maxConcurrentSessions = 0
  config.channels.push({ type: 'http', id: 'root', chatPath: '/', ssePath: 'events/' })
})
const { http, home } = gateway
const user = (text, id) => ({ id, role: 'user', parts: [{ type: 'text', text }] })
const answerTo = async (body) => (await http.post(body)).answer()

t.test('a message may be posted in every form that tia-gateway 0.4 took, and as a string', async (t) => {
  const { headers, body } = await http.request('POST', '/chat', { chatId: 'forms', message: 'echo string' })
  t.match(headers, {
    'content-type': 'text/event-stream',
    'x-vercel-ai-ui-message-stream': 'v1',
    'access-control-allow-origin': '*',
  })
  t.match(body, /"delta":"string".*"finishReason":"stop".*\n\ndata: \[DONE\]\n\n$/s)
  t.equal(await answerTo({ id: 'forms', message: { text: 'echo text' } }), 'text')
  t.equal(await answerTo({ id: 'forms', message: { parts: [], content: 'echo content' } }), 'content')
  t.equal(await answerTo({ id: 'forms', messages: [user('echo list')], message: 'echo ignored' }), 'list')
  t.equal(await answerTo(`\uFEFF${JSON.stringify({ id: 'forms', messages: [], message: 'echo marked' })}`), 'marked')
  for (const word of ['one', 'two'])
    t.equal(await answerTo({ id: 'forms', message: user(`echo ${word}`, 'same id') }), word)
})

t.test("only a chat's first turn is given the messages before it", async (t) => {
  const earlier = [{ role: 'system', content: 'Be brief.' }, user('Hi'), { role: 'assistant', text: 'Hello' }]
  t.equal(
    await answerTo({ id: 'past', messages: [...earlier, user('Now')] }),
    'heard: System: Be brief.\nHi\nAssistant: Hello\nNow',
  )
  await http.ask('past', '/new')
  t.equal(await answerTo({ id: 'past', messages: [...earlier, user('Later')] }), 'heard: Later')
})

t.test('bad input gets a 4xx that names the cause, and runs nothing', async (t) => {
  const before = home.prompts().length
  const cases = [
    ['{"id":', 400, /^Invalid JSON body: /],
    ['', 400, /^Invalid JSON body: /],
    ['[]', 400, /expected an object/],
    [{ message: 'hi' }, 400, /^Missing chat id/],
    [{ id: 7, message: 'hi' }, 400, /^Missing chat id/],
    [{ id: 'x'.repeat(600), message: 'hi' }, 400, /chat id is longer/],
    [{ id: 'a\u0000b', message: 'hi' }, 400, /not text/],
    [{ id: 'a', message: { parts: 'hi', text: 5 } }, 400, /supported content/],
    [{ id: 'a', messages: [null, 5, user(' ')] }, 400, /supported content/],
    [{ id: 'a', messages: [user('again'), { role: 'assistant', text: 'done' }] }, 400, /supported content/],
    [{ id: 'a', message: { parts: [{ type: 'file', url: 'file:///etc/hostname' }] } }, 400, /must be a data: URL/],
    [{ id: 'a', message: { parts: [{ type: 'file', url: 'data:nothing' }] } }, 400, /cannot be read/],
  ]
  for (const [body, status, error] of cases)
    t.match(await http.request('POST', '/chat', body), { status, json: { error } })
  const tooLarge = { ...http.headers, 'content-length': String(65 * 2 ** 20) }
  t.match(await http.request('POST', '/chat', '{', tooLarge), { status: 413, json: { error: /64 MiB/ } })
  t.match(await http.request('POST', '/chat/', {}), { status: 404, json: { error: 'Not Found' } })
  t.equal(home.prompts().length, before)
})

t.test('TypeScript is no video, though a browser says so', async (t) => {
  const parts = [{ type: 'text', text: 'inspect' }, filePart('main.ts', 'video/mp2t', 'let a = 1')]
  t.match(await answerTo({ id: 'code', message: { parts } }), 'main.ts (application/octet-stream)')
})

t.test('every file reaches the agent as a path in the folder of its chat, and a picture inline too', async (t) => {
  const names = ['report.pdf', 'report.pdf', '../../x', '周报 (1).docx']
  const parts = [
    { type: 'text', text: 'inspect' },
    ...names.map((name, n) => filePart(name, 'application/pdf', `file ${n}`)),
    filePart('a.png', 'image/png', 'png'),
  ]
  const { prompt } = JSON.parse(await answerTo({ id: 'files', message: { parts } }))
  const paths = prompt.flatMap(({ text }) => text?.match(/^\[Attached: (.*) \(\S+\)\]$/)?.[1] ?? [])
  t.same(
    paths.map((path) => [basename(path), readFileSync(path, 'utf8')]),
    [
      ['report.pdf', 'file 0'],
      ['report.pdf', 'file 1'],
      ['x', 'file 2'],
      ['周报 (1).docx', 'file 3'],
      ['a.png', 'png'],
    ],
  )
  t.ok(paths.every((path) => path.startsWith(`${gateway.folder}/media/`)))
  t.same(prompt.at(-1), { type: 'image', mimeType: 'image/png', data: btoa('png') })
  t.same((await http.session('files')).messages[0].parts.at(-1), parts.at(-1))

  const read = `request fs/read_text_file ${JSON.stringify({ path: paths[0] })}`
  t.equal(await http.ask('files', read), '{"content":"file 0"}')
  t.match(await http.ask('someone else', read), /belongs to the gateway/)
})

t.test('a history holds its newest files inline, and paths to the rest', async (t) => {
  const url = `data:image/png;base64,${Buffer.alloc(4_000_000).toString('base64')}`
  const message = { text: '/queue', parts: [{ type: 'file', url }] }
  for (let i = 0; i < 8; i++) await gateway.http.ask('album', message)
  const { messages } = await gateway.http.session('album')
  const urls = messages.flatMap(({ parts }) => parts.flatMap((part) => part.url ?? []))
  t.same(
    urls.map((one) => one === url),
    [false, false, true, true, true, true, true, true],
  )
  t.equal((await gateway.http.request('GET', urls[0])).body.length, 4_000_000)

  const postedBack = (path) => ({ text: 'again', parts: [{ type: 'file', url: path, mediaType: 'image/png' }] })
  t.equal(attachedTo(await gateway.http.ask('album', postedBack(urls[0])))[0].bytes.length, 4_000_000)
  const outside = urls[0].replace(/[^/]+$/, '..%2F..%2F..%2Fgateway.db')
  for (const [id, path] of Object.entries({ other: urls[0], album: outside })) {
    const message = { role: 'user', parts: postedBack(path).parts }
    t.match(await gateway.http.request('POST', '/chat', { id, message }), { status: 400, body: /no longer kept/ })
  }
})

t.test('a running turn is replayed on each of the resume routes', async (t) => {
  const routes = ['/chat/a%2Fb/stream', '/sse/a%2Fb', '/sse?id=a%2Fb', '/chat?id=a%2Fb']
  await (await http.send('a/b', 'hold routes')).chunk('text-delta')
  const resumed = await Promise.all(routes.map((route) => http.open('GET', route)))
  home.openGate('routes')
  for (const response of resumed) t.match((await response.toArray()).join(''), /"delta":"before .*after"/s)
  for (const route of routes) t.equal((await http.request('GET', route)).status, 204)
  t.same((await http.request('POST', '/chat/a%2Fb/cancel')).json, { cancelled: false })
})

t.test('a reader that stalls holds up no one, and gets everything when it reads on', async (t) => {
  const stalled = await http.open('POST', '/chat', { id: 'stalled', message: 'bulk 2000 10000' })
  t.equal(await http.ask('stalled', 'echo next'), 'next')
  const body = Buffer.concat(await stalled.toArray()).toString()
  const deltas = body
    .split('\n\n')
    .flatMap((event) => (event.includes('"delta"') ? JSON.parse(event.slice(6)).delta : []))
  t.equal(deltas.join('').length, 20_000_000)
})

t.test('drafts are made, listed and removed; a chat with a session is kept', async (t) => {
  const created = await http.request('POST', '/chat/sessions', 'not json')
  t.match(created, {
    status: 201,
    json: { session: { chatId: /^chat-/, label: 'New session', status: 'draft', canDelete: true, messageCount: 0 } },
  })
  t.equal((await http.request('DELETE', `/chat/sessions/${created.json.session.chatId}`)).status, 204)
  t.match(await http.request('GET', `/chat/sessions/${created.json.session.chatId}`), {
    status: 404,
    json: { error: 'Session not found.' },
  })

  const { chatId } = (await http.request('POST', '/chat/sessions', { label: 'Mine' })).json.session
  await http.ask('labelled', `echo ${'long '.repeat(20)}`)
  await http.ask(chatId, 'hi')
  t.match((await http.request('GET', '/chat/sessions')).json.sessions.slice(0, 2), [
    {
      chatId,
      label: 'Mine',
      status: 'attached',
      canDelete: false,
      messageCount: 2,
      cwd: home.workspace,
      acpSessionId: String,
      updatedAt: /Z$/,
    },
    { chatId: 'labelled', label: `echo ${'long '.repeat(8)}lo...` },
  ])
  for (const id of [chatId, 'unknown']) t.equal((await http.request('DELETE', `/chat/sessions/${id}`)).status, 409)
  t.equal((await http.request('PUT', `/chat/sessions/${chatId}`)).status, 405)
})

t.test("the agent's other sessions become chats, once, with their past", async (t) => {
  home.write('agent/session-from-the-desk', ['earlier words'])
  await (await gateway.socket('other channel')).ask('echo on the socket')
  const list = async () => (await http.request('GET', '/chat/sessions')).json.sessions
  const [first, second] = [await list(), await list()]
  t.equal(first.length, second.length)

  const { chatId } = first.find(({ acpSessionId }) => acpSessionId === 'from-the-desk')
  t.same(await http.history(chatId), ['user: earlier words', 'assistant: REPLAYED'])
  t.equal(await http.ask(chatId, 'whoami'), 'session:from-the-desk turn:2')
  t.equal((await http.history(chatId)).length, 4)
  const shared = first.find(({ label }) => label === 'echo on the socket')
  t.same(await http.history(shared.chatId), ['user: echo on the socket', 'assistant: on the socket'])
})

t.test('the chat path may be the root', async (t) => {
  const root = new HttpClient(gateway.link('root'))
  t.equal(await root.ask('a', 'echo rooted'), 'rooted')
  t.equal((await root.request('GET', '/sessions/a')).json.session.messageCount, 2)
  t.equal((await root.request('GET', '/events/a')).status, 204)
})
