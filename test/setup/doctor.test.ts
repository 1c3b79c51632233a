import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { Home } from '../support/home.js'
import { takenPort } from '../support/loopback.js'
import { PLATFORMS } from '../support/platforms.js'
import { Stage } from '../support/stage.js'

async function examine({ home, configPath }) {
  const { status, stdout } = await home.cli(['doctor', '--json', '-c', configPath])
  const { ok, checks } = JSON.parse(stdout)
  return { status, ok, stdout, of: (wanted) => checks.filter(({ name }) => name === wanted) }
}

t.jobs = 2

for (const [type, platform] of Object.entries(PLATFORMS)) {
  t.test(`${type}: doctor takes no message, leaves a running gateway be, and finds a revoked credential`, async (t) => {
    const stage = await Stage.create(t, platform)
    const { gateway, fake } = stage
    const phone = stage.phone(fake.users.owner)
    await phone.write('echo waited')
    t.match(await examine(gateway), { status: 0, ok: true })
    await gateway.start()
    await phone.sees('waited')
    t.match((await examine(gateway)).of('channel/chat'), [{ status: 'ok', detail: /online now/ }])
    t.match(await gateway.actor('channel/chat'), { activity: 'online', restarts: 0 })
    stage.check(t)

    fake.revoke()
    // WhatsApp has no harmless call, so it is the gateway that finds out.
    if (type === 'whatsapp') await gateway.actorWhen('channel/chat', ({ state }) => state === 'failed')
    await gateway.kill()
    const { status, of, stdout } = await examine(gateway)
    t.equal(status, 1)
    t.match(of('channel/chat'), [{ status: 'fail', detail: platform.remedy, remedy: /onboard/ }])
    t.notOk([...fake.secrets].some((secret) => stdout.includes(secret)))
  })
}

t.test('each failure has its remedy, and an agent that never asks is named', async (t) => {
  const port = await takenPort(t)
  const gateway = Gateway.create(t, (config, { home }) => {
    config.gateway.name = 'ill'
    config.protocol.agents = { lost: { command: join(home.path, 'pi-acp') } }
    config.channels[0].port = port
    home.write('.tia-gateway/gateways/ill/gateway.db', 'This is no database. '.repeat(99))
  })
  const { status, of } = await examine(gateway)
  t.equal(status, 1)
  t.match(of('agent/custom'), [{ status: 'ok' }])
  t.match(of('agent/lost'), [{ status: 'fail', detail: /not found/, remedy: /installed/ }, { detail: /never asks/ }])
  t.match(of('approvals'), [{ detail: /codex seldom asks.*pi never asks/ }])
  t.match(of('channel/http'), [{ status: 'fail', detail: /another program/, remedy: /port/ }])
  t.match(of('database'), [{ status: 'fail', remedy: /backup/ }])
})

t.test('where the config chooses no agent, doctor says so and fetches none', async (t) => {
  const { of, stdout } = await examine(Gateway.create(t, (config) => delete config.protocol))
  t.match(of('agent'), [{ status: 'warn', remedy: /--agent/ }])
  t.notMatch(stdout, 'agent/claude')
})

t.test('without a config, doctor says how to make one', async (t) => {
  t.match(await new Home(t).cli(['doctor']), { status: 1, stdout: /FAIL {2}config.*\n.*tia-gateway onboard/ })
})

t.test('init writes a config that is valid with every example switched on, and overwrites none', async (t) => {
  const home = new Home(t)
  t.match(await home.cli(['init']), { status: 0 })
  t.match(await home.cli(['init']), { status: 1, stderr: /exists already/ })
  t.match(await home.cli(['config', 'get', 'channels.http-main.port']), { stdout: '4311\n' })
  const text = readFileSync(join(home.path, 'tia-gateway.config.json'), 'utf8')
  t.ok(existsSync(new URL(parse(text).$schema)))
  const all = home.write(
    'all.json',
    text.replace(/"protocol": \{[\s\S]*?agent:/, '"protocol": {').replace(/\/\/ (?=[{"])/g, ''),
  )
  const env = {
    OPENAI_API_KEY: 'k',
    TELEGRAM_BOT_TOKEN: '1:a',
    LARK_APP_ID: `cli_${'0'.repeat(16)}`,
    LARK_APP_SECRET: 's',
  }
  const { stdout } = await home.cli(['config', '-c', all], { env })
  t.match(JSON.parse(stdout), { protocol: { type: 'llm' }, channels: { length: 6 }, policy: { rules: { length: 1 } } })
})
