import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Gateway, TOKEN } from '../../support/gateway.js'
import { AGENT_COMMAND } from '../../support/home.js'
import { inspect, request, sessionIn } from '../../support/prompts.js'
import { eventually } from '../../support/waiting.js'

const withAgent = (t, quirks, keys, gatewayKeys) =>
  Gateway.start(t, (config, { home }) => {
    config.protocol.agent = { ...home.agent(quirks), ...keys }
    config.gateway = { ...gatewayKeys }
  })

t.test('a new chat takes the process that was started for it in advance', async (t) => {
  const gateway = await withAgent(t)
  const warm = await gateway.home.journaled('spawn')
  t.equal((await inspect(await gateway.socket('a'))).pid, warm.pid)
  const next = await gateway.home.journaled('spawn', ({ pid }) => pid !== warm.pid)
  t.equal((await inspect(await gateway.socket('b'))).pid, next.pid)
})

t.test('sessions share a process up to sessionsPerProcess', async (t) => {
  const gateway = await withAgent(t, '', { sessionsPerProcess: 2, prewarm: false })
  const pids = []
  for (const id of ['a', 'b', 'c']) pids.push((await inspect(await gateway.socket(id))).pid)
  t.equal(pids[0], pids[1])
  t.not(pids[1], pids[2])
  t.equal(gateway.home.journal('spawn').length, 2)
})

t.test('a shared process that ignores a cancel finishes its other turns before it is ended', async (t) => {
  const gateway = await withAgent(t, '', { sessionsPerProcess: 5 }, { cancelGraceMs: 50 })
  const [stuck, busy, idle] = await Promise.all(['stuck', 'busy', 'idle'].map((id) => gateway.socket(id)))
  const { pid } = await inspect(idle)
  const held = busy.send('hold shared')
  const [hung, next] = [stuck.send('hang'), stuck.send('inspect')]
  await Promise.all([busy.delta('before'), gateway.home.prompted('hang')])
  await stuck.ask('/cancel')
  await stuck.end(hung)
  t.not((await inspect(idle)).pid, pid, 'it takes no new turns')
  await stuck.notice(/did not stop when asked/)
  t.equal(
    gateway.home.prompts().filter((text) => text === 'inspect').length,
    2,
    'the stuck session is not loaded while its process lives',
  )

  gateway.home.openGate('shared')
  t.equal((await busy.end(held)).text, 'before after')
  t.not(JSON.parse((await stuck.end(next)).text).pid, pid)
  t.notOk(gateway.home.pids().includes(pid))
})

t.test('the mode that asks is set after new and after load, and MCP servers are forwarded to both', async (t) => {
  const mcpServers = { files: { command: 'srv', env: { A: 1 } }, web: { url: 'http://127.0.0.1:1/mcp' } }
  const gateway = await withAgent(t, 'modes', { mcpServers })
  const chat = await gateway.socket('mode')
  const expected = {
    mode: 'default',
    opened: {
      cwd: gateway.home.workspace,
      mcpServers: [
        { name: 'files', command: 'srv', args: [], env: [{ name: 'A', value: '1' }] },
        { name: 'web', type: 'http', url: 'http://127.0.0.1:1/mcp', headers: [] },
      ],
    },
  }
  t.match(await inspect(chat), expected)
  await gateway.call('restart', 'session/ws:mode')
  t.match(await inspect(chat), expected)
  t.equal(gateway.home.journal('load').length, 1)
})

t.test('a configured mode is used, and one that the agent lacks runs nothing', async (t) => {
  t.equal((await inspect(await (await withAgent(t, 'modes', { mode: 'plan' })).socket('a'))).mode, 'plan')
  const gateway = await withAgent(t, 'modes', { mode: 'plna' })
  t.match(await gateway.http.ask('a', 'hi'), /mode "plna", but the agent has: auto, default, plan/)
  t.same(gateway.home.prompts(), [])
})

t.test('an idle session is closed, and resumed by its next message', async (t) => {
  const gateway = await withAgent(t, 'resume', { prewarm: false }, { idleTimeoutMs: 200 })
  const chat = await gateway.socket('idle')
  const { pid } = await inspect(chat)
  await eventually(() => !gateway.home.pids().includes(pid))
  t.match(await chat.ask('whoami'), /turn:2$/)
  t.same([gateway.home.journal('resume').length, gateway.home.journal('load').length], [1, 0])
})

t.test('an agent that cannot load sessions starts afresh, and the chat is told', async (t) => {
  const gateway = await withAgent(t, 'no-load,no-list')
  const chat = await gateway.socket('lost')
  const session = sessionIn(await chat.ask('whoami'))
  await gateway.call('restart', 'session/ws:lost')
  t.match(await chat.ask('/list'), session, 'the sessions that we know of are listed')
  t.match(await chat.ask('whoami'), /turn:1$/)
  t.ok(await chat.notice(/starts afresh/))
})

t.test('past maxConcurrentSessions the longest idle one closes, or the message waits', async (t) => {
  const gateway = await withAgent(t, 'close', { sessionsPerProcess: 10 }, { maxConcurrentSessions: 2 })
  const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((id) => gateway.socket(id)))
  const first = await a.ask('whoami')
  await b.ask('whoami')
  await c.ask('whoami')
  t.same(
    gateway.home.journal('close').map(({ sessionId }) => `session:${sessionId} turn:1`),
    [first],
  )

  b.send('hold b')
  c.send('hold c')
  await Promise.all([b.delta('before'), c.delta('before')])
  const waiting = a.send('whoami')
  await a.notice(/sessions are busy/)
  gateway.home.openGate('c')
  t.equal((await a.end(waiting)).text, first.replace(/1$/, '2'))
})

t.test("file access through the client stays inside the agent's directory", async (t) => {
  const gateway = await Gateway.start(t)
  const { workspace, path } = gateway.home
  const chat = await gateway.socket('files')
  const call = async (method, params) => JSON.parse(await chat.ask(request(`fs/${method}_text_file`, params)))
  t.same(await call('write', { path: join(workspace, 'new/周报.txt'), content: 'a\nb\nc' }), {})
  t.same(await call('read', { path: join(workspace, 'new/周报.txt'), line: 2, limit: 1 }), { content: 'b' })
  t.match(await call('read', { path: join(workspace, 'missing') }), { error: /not found/ })

  gateway.home.write('outside.txt', 'secret')
  symlinkSync(gateway.home.agentDir, join(workspace, 'link'))
  symlinkSync(join(path, 'planted.txt'), join(workspace, 'dangling'))
  for (const outside of [
    `${workspace}/../outside.txt`,
    `${workspace}/link/../outside.txt`,
    `${workspace}/dangling`,
    `${workspace}-2/a`,
  ]) {
    t.match(await call('read', { path: outside }), { error: /is outside/ })
    t.match(await call('write', { path: outside, content: 'x' }), { error: /is outside/ })
  }
  t.equal(readFileSync(join(path, 'outside.txt'), 'utf8'), 'secret')
  t.notOk(existsSync(join(path, 'planted.txt')))
})

t.test('a write through the client to a pipe that nobody reads is refused, and not waited for', async (t) => {
  const gateway = await Gateway.start(t)
  const path = join(gateway.home.workspace, 'pipe')
  execFileSync('mkfifo', [path])
  t.match(await gateway.http.ask('a', request('fs/write_text_file', { path, content: 'x' })), /not a regular file/)
})

t.test('a file that is not UTF-8 is not written back with what could not be read of it replaced', async (t) => {
  const gateway = await Gateway.start(t)
  const inGbk = Buffer.from('// \xd6\xd0\xce\xc4\n', 'latin1')
  const path = join(gateway.home.workspace, 'old.c')
  writeFileSync(path, inGbk)
  const write = (content) => gateway.http.ask('a', request('fs/write_text_file', { path, content }))
  t.match(await write(`${inGbk}int x;`), /is not UTF-8/)
  t.same(readFileSync(path), inGbk)
  await write('// 中文')
  t.equal(readFileSync(path, 'utf8'), '// 中文')
})

t.test("an agent behind a proxy is told to reach the chat's tools without it", async (t) => {
  const gateway = await Gateway.start(t, (_config, { home }) => {
    Object.assign(home.env, { HTTP_PROXY: 'http://proxy.invalid:3128', NO_PROXY: 'intra.test, .corp.test' })
  })
  const list = 'intra.test,.corp.test,127.0.0.1'
  t.has((await inspect(await gateway.socket('a'))).env, { no_proxy: list, NO_PROXY: list })
})

t.test('what the policy denies is not done through the client either', async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.policy = { default: 'deny' }
  })
  const path = join(gateway.home.workspace, 'a.txt')
  t.match(await gateway.http.ask('a', request('fs/write_text_file', { path, content: 'x' })), /denied by the policy/)
  t.notOk(existsSync(path))
})

t.test('a slot that goes to a chat that has cancelled is passed on; /new costs no other chat its slot', async (t) => {
  const gateway = await withAgent(t, 'close', { sessionsPerProcess: 10 }, { maxConcurrentSessions: 2 })
  const [a, b, c, d] = await Promise.all(['a', 'b', 'c', 'd'].map((id) => gateway.socket(id)))
  const kept = sessionIn(await a.ask('whoami'))
  await b.ask('whoami')
  await b.end(b.sendTogether('/new', 'whoami')[1])
  t.notOk(gateway.home.journal('close').some(({ sessionId }) => sessionId === kept))

  a.send('hold never')
  b.send('hold b')
  await Promise.all([a.delta('before'), b.delta('before')])
  c.send('echo cancelled')
  await c.notice(/sessions are busy/)
  const waiting = d.send('echo served')
  await d.notice(/sessions are busy/)
  await c.ask('/cancel')
  gateway.home.openGate('b')
  t.equal((await d.end(waiting)).text, 'served')
})

t.test("the gateway's config and state stay closed, also inside the agent's directory", async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    config.protocol.agent.cwd = home.path
  })
  for (const path of [gateway.configPath, join(gateway.folder, 'running.json')]) {
    t.match(await gateway.http.ask('closed', request('fs/read_text_file', { path })), /belongs to the gateway/)
  }
})

t.test("the gateway's secrets reach no agent, and nobody's reach a log or an error", async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    Object.assign(home.env, { PART: 'abc', COPY: `Bearer ${TOKEN}`, MODEL_API_KEY: 'sk-model-key', PLAIN: 'kept' })
    config.channels[0].token = '${PART}-and-more-of-it'
  })
  const chat = await gateway.socket('env')
  const { env } = await inspect(chat)
  t.match(env, { PART: undefined, COPY: undefined, MODEL_API_KEY: 'sk-model-key', PLAIN: 'kept' })
  t.match(await chat.ask('fail 401 the key sk-model-key is bad'), /the key \[secret\] is bad/)
  await chat.ask(`complain ${TOKEN} and sk-model-key`)
  t.match(await gateway.logged(({ msg }) => msg === 'agent stderr'), { line: '[secret] and [secret]' })
})

t.test("an agent's input and output are separate, as programs expect of pipes", async (t) => {
  const gateway = await withAgent(t)
  const { pid } = await inspect(await gateway.socket('a'))
  t.not(readlinkSync(`/proc/${pid}/fd/0`), readlinkSync(`/proc/${pid}/fd/1`))
})

t.test('a preset runs its installed program, and else npx, with a line in the chat', async (t) => {
  async function chatWith(...programs) {
    const gateway = await Gateway.start(t, (config, { home }) => {
      for (const name of programs) home.program(name, `RAN="\${0##*/} $*" exec ${AGENT_COMMAND}`)
      home.env.PATH = join(home.path, 'bin')
      config.protocol.agent = { preset: 'gemini', prewarm: false }
    })
    return gateway.socket('a')
  }
  const downloading = await chatWith('npx')
  t.equal((await inspect(downloading)).env.RAN, 'npx -y @google/gemini-cli --acp')
  t.ok(await downloading.notice(/Gemini CLI with npx/))

  const installed = await chatWith('npx', 'gemini')
  t.match((await inspect(installed)).env, { RAN: 'gemini --acp', GEMINI_CLI_NO_RELAUNCH: 'true' })
  t.same(installed.all('notice'), [])
})

t.test('an agent that never asks is named at the start also if only one channel uses it', async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.channels[1].agent = 'pi'
  })
  t.ok(await gateway.logged(({ msg }) => /never asks for permission/.test(msg)))
})

t.test('an agent that never asks is named at the start and in /status, and never shares a process', async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    config.protocol.agent = { command: home.program('pi-acp'), sessionsPerProcess: 5 }
  })
  const [a, b] = await Promise.all(['a', 'b'].map((id) => gateway.socket(id)))
  t.ok(await gateway.logged(({ msg }) => /^pi: This agent never asks/.test(msg)))
  t.match(await a.ask('/status'), /never asks for permission/)
  t.not((await inspect(a)).pid, (await inspect(b)).pid)
})
