import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import t from 'tap'
import { startWechat } from '../fakes/wechat.js'
import { Gateway } from '../support/gateway.js'
import { AGENT, ROOT } from '../support/home.js'
import { HttpClient } from '../support/http-client.js'

const FIXTURE = join(ROOT, 'test/fixtures/upstream-home')
const FIXTURE_HASH = '2d356b5e0fa3f797e59f554d7cfde79af5dd69feb66cc4a779f5fcaa4e58f336'
const BINDINGS = '.tia-gateway/acp-session-bindings.json'
const CHATS = '.tia-gateway/channels/http-main/http-sessions.json'
const hashOf = (command, args, cwd) => createHash('sha256').update(JSON.stringify({ command, args, cwd })).digest('hex')

/** The old home, copied to a new place, with its WeChat login at the fake. */
async function oldHome(t) {
  const fake = await startWechat()
  const gateway = Gateway.create(t)
  const { home } = gateway
  home.cleanups.unshift(() => fake.close())
  home.env.AGENT_DIR = home.agentDir
  home.write('agent.mjs', `import ${JSON.stringify(AGENT)}`)
  home.write('project/.keep', '')
  for (const id of ['355dd4c6', 'cc9472f8', 'd84bdcd6']) home.write(`agent/session-sess-${id}`, ['earlier'])
  const project = join(home.path, 'project')
  const rewritten = (text) =>
    text
      .replaceAll('/home/user', home.path)
      .replace(FIXTURE_HASH, hashOf('node', [join(home.path, 'agent.mjs')], project))
      .replace(/"port": \d+/g, '"port": 0')
      .replaceAll('http://127.0.0.1:4400', fake.channel.apiBaseUrl)
      .replace('fake-bot-token', fake.channel.token)
      .replace('fake-cursor-101', '')
      .replaceAll('owner@im.wechat', fake.users.owner)
  const files = readdirSync(FIXTURE, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => home.write(relative(FIXTURE, path), rewritten(readFileSync(path, 'utf8'))))
  Object.assign(gateway, { directory: project, configPath: undefined })
  const http = () => new HttpClient({ ...gateway.link('http-main'), token: 'fake-http-token-0000000000000000' })
  const warnings = () => gateway.logs.flatMap(({ level, msg }) => (level === 40 ? msg : [])).join('\n')
  return {
    fake,
    gateway,
    home,
    project,
    http,
    warnings,
    contents: () => files.map((path) => readFileSync(path, 'utf8')),
  }
}

t.jobs = 2

t.test('an old home just works, is imported once, and is left as it was', async (t) => {
  const { fake, gateway, http, warnings, contents } = await oldHome(t)
  const before = contents()
  await gateway.start()
  t.match(warnings(), /Moved in .* 6 chat[\s\S]*policy.default allow[\s\S]*access allow wechat-main/)
  t.notMatch(warnings(), 'allowedOrigins')

  const { sessions } = (await http().request('GET', '/chat/sessions')).json
  t.same(sessions.map(({ label }) => label).sort(), ['New session', 'hello', 'hello', 'tools'])
  const parts = [
    { type: 'reasoning', text: 'Let me think.' },
    { text: 'Editing. ' },
    { title: 'Edit a.txt', state: 'output-available', input: { path: 'a.txt' }, output: { ok: true } },
    { title: 'Run tests', state: 'output-error' },
    { text: 'Done.' },
  ]
  t.match(await http().session('web-1'), {
    createdAt: '2027-01-02T07:25:52.261Z',
    messages: [{ role: 'user' }, { parts }],
  })
  t.match(await http().ask('web-1', 'whoami'), 'session:sess-d84bdcd6')
  t.match(await (await gateway.socket('demo', 'websocket-main')).ask('whoami'), 'session:sess-cc9472f8')
  await fake.write(fake.users.owner, 'whoami')
  t.match(await fake.until(() => fake.shown(fake.users.owner)[0]), { text: 'session:sess-355dd4c6' })

  const draft = `/chat/sessions/${sessions.find(({ canDelete }) => canDelete).chatId}`
  await http().request('DELETE', draft)
  await http().ask('web-1', '/new')
  await gateway.kill()
  gateway.lines = []
  await gateway.start()
  t.notMatch(warnings(), 'Moved in')
  t.match(await http().request('GET', draft), { status: 404 })
  t.notMatch(await http().ask('web-1', 'whoami'), 'sess-d84bdcd6')
  t.same(contents(), before)
})

t.test("a preset's bindings are found under its old arguments", async (t) => {
  const { gateway, home, project } = await oldHome(t)
  home.env.PATH = `${home.path}/bin:${home.env.PATH}`
  home.program('gemini')
  const scope = `acp:${hashOf('npx', ['-y', '@google/gemini-cli', '--experimental-acp'], project)}`
  home.write(BINDINGS, { scopes: { [scope]: { 'websocket-main:a:b': { sessionId: 'sess-cc9472f8' } } } })
  await gateway.start('--agent', 'gemini')
  t.match(await (await gateway.socket('a:b', 'websocket-main')).ask('whoami'), 'session:sess-cc9472f8')
})

t.test('a damaged file or chat is named and skipped, and the rest moves in', async (t) => {
  const { gateway, home, warnings } = await oldHome(t)
  const chats = JSON.parse(readFileSync(join(home.path, CHATS), 'utf8'))
  chats.sessions[1] = { messages: 7 }
  chats.sessions[0].messages[0].parts.push({ type: 'file', url: `file://${home.path}/agent.mjs` })
  home.write(CHATS, chats)
  const cut = [
    BINDINGS,
    '.tia-gateway/channels/http-main/http-token.json',
    '.tia-gateway/channels/wechat-main/account.json',
  ]
  const damaged = cut.map((name) => home.write(name, '{"cut": '))
  await gateway.start()
  await gateway.actorWhen('channel/wechat-main', ({ detail }) => detail?.includes('tia-gateway login'))
  await gateway.logged(({ msg }) => msg.includes('account.json'))
  for (const name of [...damaged, `Chat 2 of ${join(home.path, CHATS)}`]) t.match(warnings(), `${name} is damaged`)
  const http = new HttpClient(gateway.link('http-main'))
  t.same((await http.session('web-1')).messages[0].parts, [{ type: 'text', text: 'tools' }])
  t.match(await http.ask('web-1', 'whoami'), 'session:sess-d84bdcd6')
})
