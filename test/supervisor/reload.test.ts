import t from 'tap'
import { phrases } from '../../src/chat/phrases/index.js'
import { Gateway, TOKEN } from '../support/gateway.js'
import { takenPort } from '../support/loopback.js'
import { inspect } from '../support/prompts.js'

const threadOf = async (gateway, name) => (await gateway.actor(name)).threadId

t.test('a hang-up restarts only the channels that changed, and keeps the flags', async (t) => {
  const gateway = await Gateway.start(t, undefined, '--auto-approve')
  const socket = await gateway.socket('a')
  const { pid } = await inspect(socket)
  const thread = await threadOf(gateway, 'channel/ws')

  const token = 'a-brand-new-token-0123456789'
  gateway.config.channels[0].token = token
  gateway.config.channels.push({ type: 'websocket', id: 'more', token: TOKEN })
  gateway.saveConfig()
  gateway.process.kill('SIGHUP')
  t.has(await gateway.logged(({ msg }) => msg.startsWith('Reloaded')), {
    changed: ['channels'],
    channels: { added: ['more'], restarted: ['http'] },
    conversations: false,
  })
  t.equal(await threadOf(gateway, 'channel/ws'), thread)
  t.equal((await inspect(socket)).pid, pid)
  t.equal(await socket.ask('ask ls'), 'outcome:allow_once')
  t.equal((await gateway.http.request('GET', '/chat/sessions')).status, 401, 'same port, new token')

  gateway.config.channels.pop()
  gateway.config.gateway.logLevel = 'debug'
  gateway.saveConfig()
  t.same((await gateway.call('reload')).channels.removed, ['more'])
  await (await gateway.socket('a')).ask(`complain leaked ${token}`)
  t.match(await gateway.logged(({ line }) => line?.startsWith('leaked')), { line: 'leaked [secret]' })
})

t.test('a running turn can still be approved, and the next has the new settings', async (t) => {
  const gateway = await Gateway.start(t)
  const socket = await gateway.socket('a')
  const running = socket.send('ask ls')
  await socket.question()
  const waiting = await socket.stored('inspect')

  gateway.config.protocol.agent.env.ADDED = 'yes'
  gateway.saveConfig()
  t.strictSame((await gateway.call('reload')).changed, ['protocol'])
  socket.send('/approve')
  t.equal((await socket.end(running)).text, 'outcome:allow_once')
  t.equal(JSON.parse((await socket.end(waiting)).text).env.ADDED, 'yes')
  t.match(await socket.ask('whoami'), /turn:3$/, 'in the same session')
})

t.test('a bad config leaves the old one running, and a stop does not wait for a renewal', async (t) => {
  const gateway = await Gateway.start(t, (config) => Object.assign(config.gateway, { shutdownGraceMs: 0 }))
  const port = await takenPort(t)
  const [http, ws] = gateway.config.channels
  const bad = [
    ['{ "gateway": ', /config\.json:1:\d+: this is not valid JSON/],
    [{ ...gateway.config, gateway: { name: 'other' } }, /gateway\.name cannot change/],
    [{ ...gateway.config, channels: [{ ...http, port }, ws] }, /another program is using/],
  ]
  for (const [config, why] of bad) {
    gateway.saveConfig(config)
    await t.rejects(gateway.call('reload'), why)
    t.equal(await gateway.http.ask('a', 'echo still here'), 'still here')
  }

  await gateway.http.send('a', 'hold never')
  await gateway.home.prompted('hold never')
  gateway.config.policy = { default: 'deny' }
  gateway.saveConfig()
  t.has(await gateway.call('reload'), { conversations: true })
  t.equal(await gateway.kill(), 0)
})

t.test('from any directory, "config" means the gateway that "reload" reaches', async (t) => {
  const gateway = await Gateway.start(t)
  const elsewhere = async (...args) => (await gateway.home.cli(args, { cwd: gateway.home.workspace })).stdout
  t.match(await elsewhere('config', 'set', 'policy.default', 'allow'), /config\.json\. Run "tia-gateway reload"/)
  t.equal(await elsewhere('config', 'get', 'policy.default'), 'allow\n')
  t.match(await elsewhere('reload'), /Changed: policy\./)
  await gateway.logged(({ msg }) => msg === phrases.en.status.autoApprove)
  t.equal(await (await gateway.socket('a')).ask('ask ls'), 'outcome:allow_once')
})
