// Inputs that have no end. The limits of frames, bodies, files and queues are tested with their channels.
import { once } from 'node:events'
import { Agent, createServer } from 'node:http'
import { connect } from 'node:net'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { createRequest } from '../../src/channels/lark/http.js'
import { MAX_CONNECTIONS } from '../../src/channels/web/connections.js'
import { exchange } from '../../src/channels/wechat/http.js'
import { phrases } from '../../src/chat/phrases/index.js'
import { transcribe } from '../../src/media/transcribe.js'
import { clearProxyVariables } from '../fakes/proxy.js'
import { Gateway } from '../support/gateway.js'
import { AGENT } from '../support/home.js'
import { listenOnLoopback } from '../support/loopback.js'
import { steps } from '../support/prompts.js'
import { eventually } from '../support/waiting.js'

clearProxyVariables()

const MEBIBYTE = ' '.repeat(2 ** 20)

t.test('an answer without end is given up', async (t) => {
  function* endless() {
    for (;;) yield MEBIBYTE
  }
  const server = createServer((_request, response) => pipeline(Readable.from(endless()), response).catch(() => {}))
  const { url, close } = await listenOnLoopback(server)
  t.teardown(close)

  await t.rejects(exchange(new URL(url), {}), /larger than 16 MiB/, 'WeChat')
  const lark = { settings: { domain: url }, signal: new AbortController().signal, agentFor: () => new Agent() }
  await t.rejects(createRequest(lark, 60_000)('GET', '/', {}), /16777216 exceeded/, 'Lark')
  const voice = { url: pathToFileURL(AGENT).href, name: 'a.ogg', mediaType: 'audio/ogg' }
  await t.rejects(
    transcribe({ baseUrl: url, model: 'm' }, voice, phrases.en),
    { cause: { message: /larger than 16 MiB/ } },
    'transcription',
  )
})

t.test('the operator is told when a command brings too much, and the gateway goes on', async (t) => {
  const gateway = await Gateway.start(t)
  await t.rejects(gateway.call('post', 'ws:a', { text: MEBIBYTE.repeat(65) }), { code: 'CONTROL_TOO_LARGE' })
  t.match(await gateway.home.cli(['send', 'ws:a'], { input: `${MEBIBYTE.repeat(16)}x` }), {
    status: 1,
    stderr: /larger than 16 MiB. Send it with --file/,
  })
  t.equal(await gateway.http.ask('a', 'echo alive'), 'alive')
})

t.test('a turn whose tool output has no end is stopped, and its conversation goes on', async (t) => {
  const gateway = await Gateway.start(t)
  const chat = await gateway.socket('flood')
  t.match(await chat.ask('flood 1000000 1000000'), /tool output 256 MiB, so the turn was stopped/)
  t.equal(await chat.ask('echo alive'), 'alive')
  t.equal((await gateway.actor('session/ws:flood')).restarts, 0)
})

t.test("of an agent's notices, a turn passes on the first hundred", async (t) => {
  const chat = await (await Gateway.start(t)).socket('noisy')
  const notices = Array(150).fill({ sessionUpdate: 'notice', severity: 'warning', title: 'again' })
  for (const total of [100, 200]) {
    t.equal(await chat.ask(steps(...notices, 'done')), 'done')
    t.equal(chat.all('notice').length, total)
  }
})

t.test('a client that reads a hundred replies at once keeps its connection', async (t) => {
  const gateway = await Gateway.start(t)
  const chat = await gateway.socket('behind')
  await chat.ask('echo warm')
  chat.socket.pause()
  const id = chat.send(steps(...Array(100).fill({ sessionUpdate: 'notice', severity: 'warning', title: 'x' }), 'done'))
  await eventually(async () => (await gateway.call('status')).outbox > 100)
  chat.socket.resume()
  t.has(await chat.end(id), { text: 'done' })
  await Promise.race([chat.closed, eventually(async () => (await gateway.call('status')).outbox === 0)])
  t.equal(chat.socket.readyState, chat.socket.OPEN)
})

t.test('text between turns is cut off with one line, until the next turn', async (t) => {
  const gateway = await Gateway.start(t)
  const chat = await gateway.socket('ramble')
  await chat.ask(`ramble first 65 ${2 ** 20}`)
  gateway.home.openGate('first')
  await chat.frame(({ text }) => /^The agent has put out more than 64 MiB/.test(text))
  await chat.ask('later second')
  gateway.home.openGate('second')
  t.ok(await chat.frame(({ text }) => text === 'unprompted words'))
})

t.test('a connection past the limit is told so, and those before it are served', async (t) => {
  const gateway = await Gateway.start(t)
  const chat = await gateway.socket('early')
  const { hostname, port } = new URL(gateway.link('ws').url)
  const crowd = []
  t.teardown(() => crowd.map((socket) => socket.destroy()))
  while (crowd.length < MAX_CONNECTIONS - 1) {
    crowd.push(connect(port, hostname).on('error', () => {}))
    await once(crowd.at(-1), 'connect')
  }
  const health = () => fetch(`http://${hostname}:${port}/healthz`)
  t.match(await (await health()).json(), { error: /8000 connections open already/ })
  await t.rejects(gateway.socket('late'), /503/)
  t.equal(await chat.ask('echo alive'), 'alive')
  crowd.pop().destroy()
  t.ok(await eventually(async () => (await health()).ok), 'a place that is given up is free again')
})
