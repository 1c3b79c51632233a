import { randomBytes } from 'node:crypto'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { aiChat } from '../support/ai-chat.js'
import { Gateway } from '../support/gateway.js'
import { form, linkTo, mcp, permit, steps } from '../support/prompts.js'

const gateway = await Gateway.start(t, (config, { home }) => {
  config.gateway.maxConcurrentSessions = 0
  config.protocol.agent = { ...home.agent('http-mcp'), sessionsPerProcess: 100 }
  config.policy = {
    rules: [
      { action: 'deny', path: '**/.env' },
      { action: 'require_approval', path: 'keys' },
      { action: 'deny', tool: 'schedule_prompt' },
    ],
  }
})
const { home, http } = gateway
home.write('workspace/a.txt', 'hello')

t.test('sessions that share a process each reach only their own chat, before the turn ends', async (t) => {
  const chats = await Promise.all(['a', 'b'].map((id) => gateway.socket(id)))
  for (const [n, chat] of chats.entries())
    chat.send(steps({ verb: 'mcp', args: `send_message {"text":"news ${n}"}` }, { gate: 'never' }))
  await Promise.all(chats.map((chat) => chat.delta('result')))
  for (const [n, chat] of chats.entries())
    t.same(await chat.frame(({ type }) => type === 'message'), { type: 'message', text: `news ${n}` })

  const { opened } = JSON.parse(await http.ask('idle', 'inspect'))
  const { url, headers } = opened.mcpServers.at(-1)
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'send_message', arguments: { text: 'x' } },
  }
  const post = (authorization) =>
    fetch(url, {
      method: 'POST',
      body: JSON.stringify(call),
      headers: { authorization, accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    })
  t.equal((await post('Bearer guess')).status, 403)
  t.match(await (await post(headers[0].value)).text(), /No turn is running/)
})

t.test('an agent without MCP over HTTP gets the tools on stdio', async (t) => {
  const other = await Gateway.start(t)
  other.home.write('workspace/a.txt', 'hello')
  const stream = await other.http.send('stdio', mcp('send_file', { path: 'a.txt', caption: 'Here' }))
  t.match(await stream.answer(), /^Here\n\nresult: /)
  t.match(await stream.chunk('file'), { filename: 'a.txt', url: `data:text/plain;base64,${btoa('hello')}` })
  t.match(await other.http.history('stdio'), [/^user/, 'assistant: Here', /^assistant: result/])
})

t.test('no name or link leads outside the allowed folders', async (t) => {
  const outside = home.write('outside.txt', 'private')
  symlinkSync(outside, join(home.workspace, 'link.txt'))
  home.write('workspace/.env', 'private')
  const chat = await gateway.socket('escape')
  const link = (path) => linkTo(join(home.workspace, path))
  for (const path of ['../outside.txt', 'link.txt', '../config.json', '.env', 'missing.txt', '.']) {
    t.match(await chat.ask(mcp('send_file', { path })), /^failed: /, path)
    t.match(await chat.ask(`/file-send ${path}`), /^Not sent: /)
    t.match(await chat.ask(steps(link(path))), /^\n\[it\]\(file:/)
  }
  t.same(
    chat.frames.filter(({ files }) => files),
    [],
  )
  t.match(await chat.end(chat.send(steps(link('a.txt')))), { files: [{ name: 'a.txt', url: /aGVsbG8=$/ }] })
})

t.test('sending a file is no way round a rule that asks about reading it', async (t) => {
  const link = linkTo(home.write('workspace/keys/k.txt', 'private'))
  const chat = await gateway.socket('guarded')
  const answered = async (n, answer) => {
    const id = chat.send(mcp('send_file', { path: 'keys/k.txt' }))
    t.match((await chat.question(n)).text, 'keys/k.txt')
    chat.send(answer)
    return (await chat.end(id)).text
  }
  t.match(await chat.ask(steps(link)), /^\n\[it\]\(file:/)
  t.match(await answered(1, '/deny'), /^failed: /)
  t.notOk(chat.frames.some(({ files }) => files))
  t.match(await answered(2, '/approve'), 'on its way')
  t.match(await chat.frame(({ files }) => files), { files: [{ name: 'k.txt' }] })
  t.match(await chat.end(chat.send('/file-send keys/k.txt')), { files: [{ name: 'k.txt' }] }, 'an owner may')
})

t.test('a rule can deny a chat tool', async (t) => {
  const later = mcp('schedule_prompt', { kind: 'in', when: '1h', prompt: 'x' })
  t.match(await http.ask('denied', later), /^failed: .*The policy denies schedule_prompt/)
})

t.test('a large file is fetched with the token, and cannot run as our origin', async (t) => {
  const bytes = randomBytes(6_000_000)
  home.write('workspace/页 1.html', bytes)
  const { url } = await (await http.send('large', '/file-send 页 1.html')).chunk('file')
  const response = await http.open('GET', url)
  t.match(response.headers, { 'content-type': 'application/octet-stream', 'content-disposition': /^attachment/ })
  t.ok(Buffer.concat(await response.toArray()).equals(bytes))
  t.equal((await http.request('GET', url, undefined, {})).status, 401)
  t.equal((await http.request('GET', url.replace(/[^/]+$/, '..%2F..%2F..%2Fgateway.db'))).status, 404)

  const chat = await gateway.socket('large')
  const { files } = await chat.end(chat.send('/file-send 页 1.html'))
  t.equal((await fetch(new URL(files[0].url, gateway.link('ws').url.replace('ws:', 'http:')))).status, 401)
})

t.test('our own tools need no approval, and a command that only claims their name does', async (t) => {
  const chat = await gateway.socket('own')
  for (const title of ['mcp__tia-gateway__send_file', 'ask_user (tia-gateway MCP Server)'])
    t.equal(await chat.ask(permit({ title, kind: 'other' })), 'outcome:allow_once')
  t.equal(
    await chat.ask(permit({ toolCallId: 'mcp_tia-gateway_send_file__1', title: 'send_file(path: x)' })),
    'outcome:allow_once',
  )
  chat.send(permit({ title: 'mcp__tia-gateway__send_file', rawInput: { command: 'rm x' } }))
  t.match(await chat.question(), { text: 'rm x' })
})

t.test('over HTTP a question ends the response, and its answer carries the rest of the turn', async (t) => {
  const chat = aiChat(await import('ai'), gateway.link('http'), 'question')
  t.equal(
    await chat.ask(mcp('ask_user', { question: 'Which?', options: ['this', 'that'] })),
    'Which?\n\n1. this\n2. that',
  )
  t.equal(await chat.ask('2'), 'result: The user answered: that')
})

t.test('a form is asked one field at a time, and again if the answer does not fit', async (t) => {
  const chat = await gateway.socket('form')
  const choices = ['a', 'b', 'c'].map((id) => ({ const: id, title: id.toUpperCase() }))
  const id = chat.send(
    form('Tell me', {
      one: { type: 'string', oneOf: choices },
      many: { type: 'array', title: 'Which ones?', items: { anyOf: choices } },
      sure: { type: 'boolean' },
      count: { type: 'integer' },
      colour: { type: 'string', enum: ['red'] },
      other: { type: 'string' },
    }),
  )
  for (const [n, answer] of ['2', '1，3', 'no', 'many', '7', 'blue'].entries()) {
    await chat.question(n + 1)
    await chat.ask(answer)
  }
  t.equal((await chat.question()).text, 'Tell me\n\n1. A\n2. B\n3. C')
  t.same(JSON.parse((await chat.end(id)).text), {
    action: 'accept',
    content: { one: 'b', many: ['a', 'c'], sure: false, count: 7, other: 'blue' },
  })
})

t.test("a confirmation is asked in the user's language, and takes a plain yes", async (t) => {
  const chat = await gateway.socket('confirm')
  for (const [n, [answer, action]] of [
    ['好的', 'accept'],
    ['OK', 'accept'],
    ['1', 'accept'],
    ['不要', 'decline'],
  ].entries()) {
    const id = chat.send(form('继续吗？', {}))
    t.equal((await chat.question(n + 1)).text, '继续吗？\n\n1. 是\n2. 否')
    chat.send(answer)
    t.match(JSON.parse((await chat.end(id)).text), { action }, answer)
  }
})

t.test('a tool that would ask at the terminal is refused with the instruction to ask in text', async (t) => {
  const waits = steps({ sessionUpdate: 'tool_call', toolCallId: 't', title: 'ask_user_question' }, { gate: 'never' })
  t.match(await http.ask('terminal', waits), /^heard: The tool ask_user_question was refused.*plain text/)

  const other = await Gateway.start(t, (config) => {
    config.protocol.agent.terminalOnlyTools = []
  })
  const chat = await other.socket('terminal')
  chat.send(waits)
  t.ok(await chat.notice(/asking a question at its own terminal/))
})

t.test('a Chinese chat is told in Chinese why a file is not sent', async (t) => {
  home.write('workspace/.env', 'private')
  const chat = await gateway.socket('chinese')
  t.equal(await chat.ask('/file-send 没有.txt'), '没有发送：文件 没有.txt 不存在。')
  t.match(await chat.ask('/file-send ../outside.txt'), /^没有发送：\.\.\/outside\.txt 不在智能体的目录里/)
  t.equal(await chat.ask('/file-send .env'), '没有发送：策略不允许读取 .env。')
})
