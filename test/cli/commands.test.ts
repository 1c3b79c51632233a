import { join } from 'node:path'
import t from 'tap'
import { Command } from '../support/command.js'
import { Gateway, TOKEN } from '../support/gateway.js'
import { AGENT_COMMAND, Home } from '../support/home.js'
import { HttpClient } from '../support/http-client.js'
import { takenPort } from '../support/loopback.js'

const home = new Home(t)

t.test('a mistake exits 1 with its cause, and no stack trace', async (t) => {
  const port = await takenPort(t)
  const protocol = { agent: home.agent() }
  const config = (name, channel) => [
    '--config',
    home.write(name, { protocol, channels: [{ type: 'websocket' }, channel] }),
  ]
  const cases = [
    [['start'], /no config for this directory/],
    [['stauts'], /no command "stauts"/],
    [['start', '--agnet', 'x'], /Did you mean --agent/],
    [['send', 'ws:a', '- one'], /goes after "--"/],
    [['--log-level', 'loud'], /debug, info, warn, error/],
    [['--config', 'missing.json'], /no config file at .*missing\.json/],
    [['status'], /No gateway is running/],
    [['supervise', ...config('typo.json', { type: 'http', tokn: 'x' })], /Did you mean "token"/],
    [config('taken.json', { type: 'http', port }), /"http-2" cannot listen on .*another program/],
  ]
  for (const [args, cause] of cases) {
    const { status, stderr } = await home.cli(args)
    t.match({ status, stderr }, { status: 1, stderr: cause })
    t.notMatch(stderr, /^\s+at /m)
  }
  t.same(home.pids(), [])
})

t.test('agents lists the presets and the config, and says which are installed', async (t) => {
  home.program('qwen', '')
  const config = home.write('agents.json', { protocol: { agents: { mine: { command: 'nowhere' } } } })
  const run = (...flags) => home.cli(['agents', '-c', config, ...flags], { env: { PATH: join(home.path, 'bin') } })
  const { agents } = JSON.parse((await run('--json')).stdout)
  t.same(
    agents.map(({ id }) => id),
    ['claude', 'codex', 'copilot', 'gemini', 'opencode', 'pi', 'qwen', 'mine'],
  )
  t.same(
    agents.filter(({ installed }) => installed).map(({ id }) => id),
    ['qwen'],
  )
  const { stdout } = await run()
  t.match(stdout, '- gemini: npx -y @google/gemini-cli --acp (Gemini CLI ACP) [downloaded on first use]')
  t.equal(/Codex CLI needs Node 22\.15/.test(stdout), process.versions.node.startsWith('20.'))
})

t.test('status and restart reach the gateway of this config or directory, or the only one', async (t) => {
  const gateway = await Gateway.start(t)
  const { workspace } = gateway.home
  await gateway.http.ask('a', 'hi')
  t.match(
    (await gateway.home.cli(['status'], { cwd: workspace })).stdout,
    /channel\/http +running, online.*\n {4}session\/http:a +running, idle/s,
  )
  t.match(await gateway.cli('restart', 'session/http:a'), { status: 0 })
  const { actors } = JSON.parse((await gateway.cli('--config', gateway.configPath, 'status', '--json')).stdout)
  t.match(actors.at(-1), { name: 'session/http:a', state: 'running', threadId: Number, restarts: 1, mailbox: 0 })
  t.equal(new Set(actors.slice(0, 4).map(({ threadId }) => threadId)).size, 4)
  t.match(await gateway.cli('restart', 'channel/nope'), { status: 1, stderr: /no actor named "channel\/nope"/ })
  t.match(await gateway.cli('status', '-c', 'other.json'), {
    status: 1,
    stderr: /No gateway is running for .*other\.json/,
  })
  t.match(JSON.parse((await gateway.cli('link', '--json')).stdout), { token: TOKEN })

  t.match(
    await gateway.cli('start'),
    { status: 1, stderr: `is already running as process ${gateway.process.pid}` },
    'the config is remembered',
  )
  const second = Object.assign(new Gateway(), {
    home: gateway.home,
    configPath: gateway.home.write('second.json', gateway.config),
  })
  gateway.home.cleanups.push(() => second.kill())
  await second.start()
  t.match(await gateway.cli('status'), { status: 1, stderr: /Several gateways.*second\.json/s })
})

t.test('--agent with --web prints a link that works', async (t) => {
  const own = new Home(t)
  const config = own.write('port.json', { channels: [{ type: 'http', autoGenerateToken: true }] })
  const start = new Command(own, '--agent', AGENT_COMMAND, '--web', '-c', config)
  await start.shows(/Web chat: \S+\s/)
  const link = new URL(/Web chat: (\S+)/.exec(start.stdout)[1])
  const client = new HttpClient({ url: `${link.origin}/chat`, token: link.searchParams.get('token') })
  t.match(await client.request('GET', '/', undefined, {}), { status: 200, body: /<title>TIA Gateway/ })
  t.equal(await client.ask('a', 'echo hello'), 'hello')
  start.process.kill('SIGINT')
  t.equal(await start.status, 0)
  t.match(start.stdout, /Started tia-gateway with 1 channel\(s\)\n.*http-1:a: turn completed in/s)
})

t.test('a command says what it waits for while the gateway is suspended, and goes on when that does', async (t) => {
  const gateway = await Gateway.start(t)
  gateway.process.kill('SIGSTOP')
  const status = new Command(gateway.home, 'status')
  await status.shows(`Waiting for the gateway, process ${gateway.process.pid}.`)
  gateway.process.kill('SIGCONT')
  t.equal(await status.status, 0)
  t.match(status.stdout, 'channel/http')
})
