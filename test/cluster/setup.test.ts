import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { connect, nkeys } from '@nats-io/transport-node'
import selfsigned from 'selfsigned'
import t from 'tap'
import { Home, ROOT } from '../support/home.js'
import { mcp } from '../support/prompts.js'
import { filePart } from '../support/samples.js'
import { Host, Nats, needsNats, online, startGateway } from './support.js'

async function assertLocalAgentWorks(t, gateway) {
  const chat = await gateway.socket('local')
  const waiting = chat.send('echo remote')
  await chat.notice(/No host that offers coder/)
  chat.send('/cancel')
  await chat.end(waiting)
  await chat.ask('/agent local')
  t.equal(await chat.ask('echo here'), 'here')
}

const troubleOf = (gateway) => gateway.actorWhen('cluster', ({ detail }) => detail)

t.test('an unreachable broker shows in status, and local agents work', needsNats, async (t) => {
  const nats = await Nats.start(t)
  await nats.kill()
  const gateway = await startGateway(t, nats.url, ({ protocol }) => {
    protocol.agents.builder = { host: 'box' }
  })
  t.match(await troubleOf(gateway), { activity: 'offline', detail: /No connection to NATS.*cluster.natsUrl/ })
  t.match(await gateway.actor('host/box'), { state: 'stopped', detail: /not announced/ })
  await assertLocalAgentWorks(t, gateway)
  t.match((await gateway.cli('agents')).stdout, /builder: host box .*on another machine/)
  gateway.saveConfig({ ...gateway.config, cluster: { natsUrl: nats.url, lostAfterMs: 5000 } })
  await t.rejects(gateway.call('reload'), /"cluster" cannot change/)
  gateway.saveConfig({ ...gateway.config, protocol: { agent: { preset: 'coder', host: 'any' } } })
  t.match((await gateway.cli('doctor')).stdout, /FAIL +agent\/coder: No connection to NATS/)
  t.equal(await gateway.kill(), 0)
})

t.test('wrong credentials and a broker without JetStream each show in status', needsNats, async (t) => {
  const nats = await Nats.start(t, 'authorization { token: "the-right-token" }', [])
  const withToken = (token) =>
    startGateway(t, nats.url, ({ cluster }) => Object.assign(cluster, { credentials: { token } }))
  const refused = await withToken('the-wrong-token')
  t.match(await troubleOf(refused), { state: 'failed', detail: /refused the credentials/ })
  t.notMatch(refused.lines.join('\n'), 'the-wrong-token')
  t.match(await troubleOf(await withToken('the-right-token')), { state: 'failed', detail: /JetStream.*-js/ })
})

t.test(
  "over TLS, the manual's permissions let a host work, and keep it from another's subjects",
  needsNats,
  async (t) => {
    const files = new Home(t)
    const extensions = [
      {
        name: 'subjectAltName',
        altNames: [
          { type: 7, ip: '127.0.0.1' },
          { type: 2, value: 'localhost' },
        ],
      },
    ]
    const pems = selfsigned.generate([{ name: 'commonName', value: 'localhost' }], {
      keySize: 2048,
      algorithm: 'sha256',
      extensions,
    })
    const tls = { caFile: files.write('cert.pem', pems.cert) }
    const [, users] = /```\n(authorization.*?)```/s.exec(readFileSync(join(ROOT, 'docs/scaling.md'), 'utf8'))
    const certificate = `tls { cert_file: "${tls.caFile}", key_file: "${files.write('key.pem', pems.private)}" }`
    const nats = await Nats.start(t, `${certificate}\n${users.replaceAll(/\$\w+_PASSWORD/g, '"pass-phrase"')}`)
    const as = (user) => (config) =>
      Object.assign(config.cluster, { tls, credentials: { user, password: 'pass-phrase' } })
    const url = nats.url.replace('nats:', 'tls:')
    const host = Host.create(t, 'laptop', url, as('laptop')).start()
    const gateway = await startGateway(t, url, as('gateway'))
    await online(gateway, 'laptop')

    const parts = [filePart('a.txt', 'text/plain', 'hi')]
    const [, path] = /Attached: (.*) \(/.exec(await gateway.http.ask('a', { id: 'm', role: 'user', parts }))
    t.match(await gateway.http.ask('a', mcp('send_file', { path })), /^result/)
    t.equal(await host.kill(), 0)
    t.notMatch(nats.lines.join('\n'), /Violation/)

    const client = await connect({
      servers: url,
      tls,
      user: 'laptop',
      pass: 'pass-phrase',
      inboxPrefix: '_INBOX_laptop',
    })
    t.teardown(() => client.close())
    for (const subject of [
      'tia.box.in',
      'tia.laptop.in',
      '$KV.tia-hosts.box',
      '$JS.API.CONSUMER.MSG.NEXT.tia-link-box.host',
    ])
      await t.rejects(client.request(subject), /Permissions Violation/, subject)
  },
)

t.test('a .creds file logs in', needsNats, async (t) => {
  const [operator, account, user] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createUser()]
  const base64 = (value) => Buffer.from(value).toString('base64url')
  function jwt(issuer, subject, type, claims) {
    const body = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { type, version: 2, ...claims } }
    const signed = [{ typ: 'JWT', alg: 'ed25519-nkey' }, body].map((part) => base64(JSON.stringify(part))).join('.')
    return `${signed}.${base64(issuer.sign(Buffer.from(signed)))}`
  }
  const unlimited = { subs: -1, data: -1, payload: -1 }
  const nats = await Nats.start(
    t,
    `operator: "${jwt(operator, operator, 'operator')}"
     resolver: MEMORY
     resolver_preload: { ${account.getPublicKey()}: "${jwt(operator, account, 'account', { limits: { ...unlimited, conn: -1 } })}" }`,
    [],
  )
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`
  const creds =
    block('NATS USER JWT', jwt(account, user, 'user', unlimited)) + block('USER NKEY SEED', Buffer.from(user.getSeed()))
  const host = Host.create(t, 'alpha', nats.url, ({ cluster }, { home }) => {
    cluster.credentials = home.write('user.creds', creds)
  })
  t.match(await host.start().printed(/NATS/), /Connected/)
})

t.test('a second machine cannot take the name of a host', needsNats, async (t) => {
  const nats = await Nats.start(t)
  const first = Host.create(t, 'alpha', nats.url).start()
  const gateway = await startGateway(t, nats.url)
  await online(gateway, 'alpha')
  t.match(await first.home.cli(['host', '-c', first.configPath]), { status: 1, stderr: /already running/ })
  await Host.create(t, 'alpha', nats.url)
    .start()
    .printed(/Another machine is host alpha/)
  await (await gateway.socket('a')).ask('echo hi')
  t.same(first.home.prompts(), ['echo hi'])
  t.same((await gateway.actor('host/alpha')).host.agents, ['coder'], 'no preset is lent unasked')
})

t.test('a config that cannot work is refused with the remedy', async (t) => {
  const home = new Home(t)
  const cluster = { natsUrl: 'nats://127.0.0.1:1' }
  const agent = { preset: 'claude', host: 'box' }
  for (const [command, config, expected] of [
    ['start', { protocol: { agent } }, /protocol.agent.host.*Set cluster.natsUrl/s],
    ['start', { cluster, protocol: { agent: { ...agent, cwd: '.' } } }, /cwd.*host's own config/s],
    ['start', { cluster: { natsUrl: 'nats://me:secret@127.0.0.1:1' } }, /cluster.credentials/],
    ['host', { cluster: { ...cluster, hostName: 'a.b' } }, /hostName.*letters/s],
    ['host', { cluster }, /no agent to lend/],
    ['host', { protocol: { agent: home.agent() } }, /needs a broker/],
  ]) {
    t.match(await home.cli([command, '-c', home.write('config.json', config)]), { status: 1, stderr: expected })
  }
})
