import t from 'tap'
import { LlmAgent } from '../../../src/protocols/llm/agent.js'
import { remoteStore } from '../../../src/store/remote.js'
import { Store } from '../../../src/store/store.js'
import { Model } from '../../fakes/model.js'
import { Gateway } from '../../support/gateway.js'
import { Home } from '../../support/home.js'
import { startFaults, startLlm } from './harness.js'

const model = await Model.start(t)
const baseUrl = model.url
const lastShown = () =>
  model.requests
    .at(-1)
    .messages.slice(1)
    .map(({ text }) => text)
const summary = /^These notes replace the conversation so far/

t.test('a session is listed, attached and compacted, across restarts', async (t) => {
  const gateway = await startLlm(t, { baseUrl })
  let chat = await gateway.socket('kept')
  t.equal(await chat.ask('/compact'), 'There is nothing to compact yet.')
  await chat.ask('my name is Ada')
  await chat.ask('/new')
  await chat.ask('something else')
  t.same(lastShown(), ['something else'])
  const [, id] = /- (\S+) \| my name is Ada/.exec(await chat.ask('/list'))
  await chat.ask(`/attach ${id}`)
  await chat.ask('who am I?')
  t.same(lastShown(), ['my name is Ada', 'ok', 'who am I?'])

  t.equal(await chat.ask('/compact'), 'The conversation has been compacted.')
  t.match(lastShown(), [/my name is Ada/])
  await gateway.crashAndRestart()
  chat = await gateway.socket('kept')
  await chat.ask('go on')
  t.match(lastShown(), [summary, 'go on'])
  t.equal(await chat.ask('/compact keep the names'), 'The conversation has been compacted.')
  t.match(model.requests.at(-1).messages[0].text, /of the notes: keep the names$/)
})

t.test("the agent's own lines follow the user's language", async (t) => {
  const chat = await (await startLlm(t, { baseUrl, maxIterations: 1 })).socket('zh')
  t.match(await chat.ask('你好 [[status 401]]'), /返回了 401：请检查智能体的 apiKey/)
  await chat.ask('继续 [[loop list_skills {}]]')
  t.match((await chat.notice(/maxIterations/)).text, '模型已用完')
  t.equal(await chat.ask('/compact'), '对话已压缩。')
})

t.test('the history is compacted as it nears the window', async (t) => {
  const chat = await (await startLlm(t, { baseUrl, contextWindow: 1400 })).socket('full')
  await chat.ask('first')
  t.equal(await chat.ask('[[echo second]]'), 'second')
  t.match(lastShown(), [summary, 'second'])
})

t.test('the history is compacted when the model says that it is too long', async (t) => {
  const { url, faults } = await startFaults(t, model)
  const chat = await (await startLlm(t, { baseUrl: url })).socket('full')
  await chat.ask('first')
  faults.push((response) => response.writeHead(400).end('{"error":{"message":"maximum context length is 8192"}}'))
  t.equal(await chat.ask('[[echo second]]'), 'second')
  t.match(lastShown(), [summary, 'second'])
})

t.test('steering joins the running turn, and all of it is recalled after a compaction', async (t) => {
  const home = new Home(t)
  const store = await Store.open(`${home.path}/state.db`)
  home.cleanups.push(() => store.close())
  const settings = {
    format: 'openai',
    baseUrl,
    model: 'mock-1',
    timeout: 60_000,
    maxIterations: 1,
    contextWindow: 9000,
    mcpServers: [],
    skillsDirectory: home.agentDir,
  }
  const agent = new LlmAgent(settings, undefined, remoteStore(store.call).llmSessions, console)
  let onEnd
  const request = {
    options: {},
    tools: [],
    territory: () => ({ cwd: home.workspace }),
    onEvent: (event) => event.type === 'end' && onEnd(event),
  }
  const session = await agent.open(request)
  const run = (text) =>
    new Promise((resolve) => {
      onEnd = resolve
      session.prompt({ text, files: [] })
    })

  const ended = run('[[echo one]]')
  t.ok(await session.steer({ text: '[[echo two]]', files: [] }))
  t.match(await ended, { outcome: 'completed', usage: { tokens: 2400 } })
  t.notOk(await session.steer({ text: 'too late', files: [] }))
  await run('/compact')
  const { past } = await agent.open({ ...request, sessionId: session.id, recall: true })
  t.same(
    past.map(({ role, events }) => `${role}: ${events[0].text}`),
    ['user: [[echo one]]', 'assistant: one', 'user: [[echo two]]', 'assistant: two'],
  )

  t.equal(await store.transact(({ llmSessions }) => llmSessions.prune(Date.now() + 1)), 1)
  t.same(store.tables.llmSessions.entries(session.id, 0), [])
  await t.rejects(agent.open({ ...request, sessionId: session.id }), { code: 'SESSION_UNAVAILABLE' })
})

t.test('an entry of protocol.agents has its own type', async (t) => {
  const gateway = await Gateway.start(t, ({ protocol }) => {
    protocol.agents = { local: { type: 'llm', baseUrl, model: 'mock-2' } }
  })
  const chat = await gateway.socket('both')
  t.equal(await chat.ask('hello'), 'heard: hello')
  await chat.ask('/agent local')
  t.equal(await chat.ask('hello'), 'ok')
  t.match((await gateway.cli('agents', '-c', gateway.configPath)).stdout, '- local: openai mock-2')
})

t.test('a missing or misplaced key is named', async (t) => {
  const home = new Home(t)
  const problem = async (protocol) => (await home.cli(['agents', '-c', home.write('config.json', { protocol })])).stderr
  t.match(await problem({ type: 'llm', agent: { baseUrl } }), /protocol\.agent\.model.*required/)
  t.match(await problem({ type: 'llm', agent: { model: 'm' } }), /protocol\.agent\.apiKey.*required/)
  t.match(await problem({ agent: { baseUrl } }), /baseUrl.*"type" is "llm"/)
  t.match(await problem({ agents: { mine: {} } }), /mine\.command.*required/)
})
