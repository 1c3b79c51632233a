// One real agent on a host that reaches nothing but the broker and the mock model. run.ts starts this, offline.
import { existsSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Host, Nats, needsNats, online, startGateway } from '../cluster/support.js'
import { Model } from '../fakes/model.js'
import { agentIn } from './gateway.js'
import { island } from './island.js'

const name = process.env.AGENT

t.test(`${name} on a host in its own network namespace`, needsNats, async (t) => {
  const [model, nats] = [await Model.start(t), await Nats.start(t)]
  const host = Host.create(t, 'island', nats.url, (config, { home }) => {
    config.protocol = { agent: agentIn(home, name, model) }
  })
  host.wrapper = await island(host.home.path, [nats.port, new URL(model.url).port])
  host.start().home.cleanups.push(() => host.kill())
  const gateway = await startGateway(t, nats.url, (config) => {
    config.protocol = { agent: { preset: name, host: 'island' } }
  })
  await online(gateway, 'island')
  t.not(...[host, gateway].map(({ process }) => readlinkSync(`/proc/${process.pid}/ns/net`)), 'they share no network')

  const chat = await gateway.socket('real')
  t.equal(await chat.ask('[[echo Hello, 世界.]]'), 'Hello, 世界.')

  const made = () => existsSync(join(host.home.workspace, 'made'))
  const id = chat.send('[[shell touch made]]')
  if (!['codex', 'pi'].includes(name)) {
    await chat.question()
    t.notOk(made(), 'it asks first')
    chat.send('/approve')
  }
  await chat.end(id)
  t.ok(made(), "the command ran in the host's directory")

  if (name === 'claude') {
    host.home.write('workspace/report.txt', 'from the island')
    await chat.ask('[[tool mcp__tia-gateway__send_file {"path":"report.txt"}]]')
    t.match(JSON.stringify(chat.frames), Buffer.from('from the island').toString('base64'), 'a chat tool sends a file')
  }

  await gateway.crashAndRestart()
  t.equal(await (await gateway.socket('real')).ask('[[echo Again.]]'), 'Again.')
  const { messages } = await model.requested(
    ({ messages, tools }) => tools.length > 0 && /Again/.test(JSON.stringify(messages)),
  )
  t.match(JSON.stringify(messages), 'Hello, 世界.', 'its session outlives a killed gateway')
})
