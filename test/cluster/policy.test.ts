import t from 'tap'
import { permitRead } from '../support/prompts.js'
import { Host, Nats, needsNats, online, startGateway } from './support.js'

t.test("a host that has the gateway's own paths", needsNats, async (t) => {
  const nats = await Nats.start(t)
  const gateway = await startGateway(t, nats.url, (config, { home }) => {
    config.protocol.agents.local.cwd = home.path
  })
  const host = Host.create(t, 'alpha', nats.url, (config) => {
    config.policy = { default: 'deny' }
    config.protocol.agents.coder.cwd = gateway.home.path
  }).start()
  await online(gateway, 'alpha')
  t.ok(await host.printed(/"policy" in this config has no effect/), 'is warned that its own policy does not count')

  await t.test("keeps the gateway's config closed", async (t) => {
    const chat = await gateway.socket('closed')
    t.equal(await chat.ask(permitRead(gateway.home.write('notes.txt', 'open'))), 'outcome:allow_once')
    t.equal(await chat.ask(permitRead(gateway.configPath)), 'outcome:reject_once')
    t.match(await chat.ask('/file-send config.json'), /not in the agent's directory/)
  })

  await t.test('does not share an "always" with the gateway', async (t) => {
    const chat = await gateway.socket('always')
    const asked = chat.send('ask rm -r build')
    await chat.question()
    chat.send('/approve always')
    await chat.end(asked)
    await chat.ask('/agent local')
    const again = chat.send('ask rm -r build')
    await chat.question(2)
    chat.send('/deny')
    t.equal((await chat.end(again)).text, 'outcome:reject_once')
  })
})
