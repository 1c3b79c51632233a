import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { permit, permitRead } from '../support/prompts.js'

const gateway = await Gateway.start(t, (config) => {
  config.gateway.maxConcurrentSessions = 0
  config.protocol.agent.sessionsPerProcess = 100
})
const { home } = gateway

t.test('a request waits for a person, and shows the real command', async (t) => {
  const chat = await gateway.socket('once')
  const id = chat.send(permit({ title: 'Tidy up', kind: 'execute', rawInput: { command: 'rm -rf ```x' } }))
  const asked = await chat.question()
  t.equal(
    asked.text,
    'The agent asks for permission: Tidy up\n\n````sh\nrm -rf ```x\n````\n\n1. Allow once\n2. Always allow this here\n3. Deny',
  )
  t.same(
    asked.question.options.map(({ id }) => id),
    ['once', 'always', 'deny'],
  )
  t.notOk('replyTo' in asked)
  t.same(home.journal('permission'), [])
  t.equal((await (await gateway.socket('once')).question()).question.id, asked.question.id, 'a new socket is asked too')
  t.equal(await chat.ask('/approve'), 'Allowed.')
  t.equal((await chat.end(id)).text, 'outcome:allow_once')
  t.equal(await chat.ask('/approve'), 'No request is waiting for that answer.')
})

t.test("an approval shows all the input of a tool that is no shell's", async (t) => {
  const chat = await gateway.socket('input')
  chat.send(permit({ title: 'run', kind: 'other', rawInput: { command: 'reboot', on: 'production' } }))
  t.match(await chat.question(), { text: /reboot.*production/s })
})

t.test('a number answers, also in full width; other words wait for their turn', async (t) => {
  const chat = await gateway.socket('numbers')
  const id = chat.send('ask one | two')
  await chat.question()
  const words = chat.send('4')
  t.equal(await chat.ask('１'), 'Allowed.')
  await chat.question(2)
  t.equal(await chat.ask('3'), 'Denied.')
  t.equal((await chat.end(id)).text, 'outcome:allow_once,reject_once')
  t.equal((await chat.end(words)).text, 'heard: 4')
  t.equal(await chat.ask('1'), 'heard: 1')
})

t.test('an answer decides one request only: the one that it names, or that was open when it was sent', async (t) => {
  const chat = await gateway.socket('named')
  const id = chat.send('ask one | two')
  const first = (await chat.question()).question.id
  const twice = chat.sendTogether('/approve', '/approve')
  t.match(await chat.end(twice[1]), { text: /^No request|^That was written before/ })
  const second = (await chat.question(2)).question.id
  t.match(await chat.ask(`/approve ${first}`), /^No request/)
  t.equal(await chat.ask(`/deny ${second}`), 'Denied.')
  t.equal((await chat.end(id)).text, 'outcome:allow_once,reject_once')
})

t.test('"always" is kept for that command in that conversation, and the agent is only told "once"', async (t) => {
  const other = await Gateway.start(t)
  let chat = await other.socket('always')
  const id = chat.send('ask make | make')
  await chat.question()
  await chat.ask('/approve always')
  t.equal((await chat.end(id)).text, 'outcome:allow_once,allow_once')
  await other.crashAndRestart()

  chat = await other.socket('always')
  t.equal(await chat.ask('ask make'), 'outcome:allow_once')
  chat.send('ask make clean')
  t.match(await chat.question(), { text: 'make clean' })
  const stranger = await other.socket('other')
  stranger.send('ask make')
  t.ok(await stranger.question())
})

t.test('a cancel withdraws the request', async (t) => {
  const chat = await gateway.socket('cancel')
  const id = chat.send('ask withdrawn')
  await chat.question()
  await chat.ask('/cancel')
  t.equal((await chat.end(id)).outcome, 'cancelled')
  t.match(await home.journaled('permission', ({ title }) => title === 'withdrawn'), { outcome: 'cancelled' })
})

t.test('no answer in time is a denial', async (t) => {
  const other = await Gateway.start(t, (config) => {
    config.policy = { approvalTimeoutMs: 50 }
  })
  const chat = await other.socket('slow')
  t.equal(await chat.ask('ask ls'), 'outcome:reject_once')
  t.ok(await chat.notice(/^Nobody answered in time/))
})

t.test("reading inside the agent's directory is allowed; a link that leads out of it is not", async (t) => {
  const chat = await gateway.socket('read')
  t.equal(await chat.ask(permitRead(join(home.workspace, 'a.txt'))), 'outcome:allow_once')
  symlinkSync(home.agentDir, join(home.workspace, 'out'))
  chat.send(permitRead(join(home.workspace, 'out/journal')))
  t.ok(await chat.question())
})

t.test("--auto-approve allows, but never the gateway's own files", async (t) => {
  const other = await Gateway.start(t, undefined, '--auto-approve')
  const chat = await other.socket('auto')
  t.equal(await chat.ask('ask rm x'), 'outcome:allow_once')
  t.match(await chat.frame(({ event }) => event?.type === 'permission'), {
    event: { source: 'acp', title: 'rm x', optionId: 'allow_once' },
  })
  t.equal(await chat.ask(permit({ kind: 'read', rawInput: { file_path: other.configPath } })), 'outcome:reject_once')
  t.equal(
    await chat.ask(permit({ kind: 'edit', locations: [{ path: join(other.folder, 'gateway.db') }] })),
    'outcome:reject_once',
  )
})
