import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Gateway } from '../../support/gateway.js'
import { ROOT } from '../../support/home.js'
import { eventually } from '../../support/waiting.js'

const CHANNEL = { id: 'notes', module: join(ROOT, 'examples/folder-connector.js'), mergeDebounceMs: 0 }

t.test('the example connector gets a thread, access control, commands, splitting and approvals', async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    config.channels = [{ ...CHANNEL, folder: join(home.path, 'mail'), allowFrom: ['ada'] }]
  })
  const { home } = gateway
  const outbox = join(home.path, 'mail/out')
  const read = new Set()
  let written = 0

  const write = (user, text) => renameSync(home.write('draft', text), join(outbox, `../in/${user}.${++written}.txt`))
  async function nextReply() {
    const name = await eventually(() => readdirSync(outbox).find((name) => name.endsWith('.md') && !read.has(name)))
    read.add(name)
    return readFileSync(join(outbox, name), 'utf8')
  }
  function ask(text) {
    write('ada', text)
    return nextReply()
  }

  const { threadId } = await gateway.actorWhen('channel/notes', ({ activity }) => activity === 'online')
  t.ok(threadId > 0)
  write('eve', 'echo intrusion')
  await gateway.logged(({ msg }) => msg.endsWith('access allow notes eve'))
  t.equal(await ask('echo **hello**'), '**hello**')
  t.same(home.prompts(), ['echo **hello**'])
  t.equal(await ask('/queue'), 'No messages are waiting.')

  await gateway.call('restart', 'channel/notes', true)
  const parts = [await ask('bulk 1 12000'), await nextReply()]
  t.equal(parts.join(''), 'x'.repeat(12_000))

  t.match(await ask('ask ls'), /asks for permission/)
  write('ada', '1')
  t.match(await home.journaled('permission'), { outcome: 'allow_once' })
})

t.test('a connector that needs the operator stops, with its own words in status', async (t) => {
  const gateway = await Gateway.start(t, (config) => config.channels.push(CHANNEL))
  t.match(await gateway.actorWhen('channel/notes', ({ state }) => state === 'failed'), {
    restarts: 0,
    detail: /Set "folder"/,
  })
})
