import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'
import { MINUTE } from '../../src/base/time.js'
import { Gateway } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { sessionIn } from '../support/prompts.js'
import { Stage } from '../support/stage.js'
import { eventually } from '../support/waiting.js'

const NO_ROOM = /^All agent sessions are busy/

/** Has a message of `chat` wait for the only session, which is busy until the gate `room` opens, and cancels it. */
async function cancelWhileWaiting(gateway, chat) {
  const busy = await gateway.socket('busy')
  busy.send('hold room')
  await busy.delta('before')
  const cancelled = chat.send('echo cancelled')
  await chat.notice(NO_ROOM)
  await chat.ask('/cancel')
  await chat.end(cancelled)
  chat.frames.length = 0
}

const withOneSession = (t) =>
  Gateway.start(t, (config) => {
    config.gateway.maxConcurrentSessions = 1
  })

t.test('a message that joins the wait of a cancelled one is told why it waits', async (t) => {
  const gateway = await withOneSession(t)
  const chat = await gateway.socket('a')
  await cancelWhileWaiting(gateway, chat)
  const next = chat.send('echo next')
  await chat.notice(NO_ROOM)
  gateway.home.openGate('room')
  t.equal((await chat.end(next)).text, 'next')
  t.equal(await chat.ask('echo later'), 'later')
  t.equal(chat.all('notice').length, 1)
})

t.test('a prompt after a /cd that was cancelled while it waited runs in the new directory', async (t) => {
  const gateway = await withOneSession(t)
  const other = join(gateway.home.workspace, 'other')
  mkdirSync(other)
  const chat = await gateway.socket('a')
  await cancelWhileWaiting(gateway, chat)
  const cd = await chat.stored('/cd other')
  await eventually(async () => (await chat.ask('/status')).includes(other))
  await chat.ask('/cancel')
  await chat.end(cd)
  const next = await chat.stored('inspect')
  await chat.ask('/queue')
  gateway.home.openGate('room')
  t.equal(JSON.parse((await chat.end(next)).text).opened.cwd, other)
})

t.test('a session that is found to be lost after a cancel is reported to the next turn', async (t) => {
  const gateway = await withOneSession(t)
  const { home } = gateway
  const chat = await gateway.socket('a')
  const lost = sessionIn(await chat.ask('whoami'))
  rmSync(join(home.agentDir, `session-${lost}`))
  await cancelWhileWaiting(gateway, chat)
  home.openGate('room')
  await eventually(async () => (await chat.ask('/status')).includes('(connected)'))
  t.not(sessionIn(await chat.ask('whoami')), lost)
  await chat.ask('echo again')
  t.match(chat.all('notice'), { length: 1, 0: { text: `could not bring back session ${lost}` } })
})

t.test('a person is told of their wait even if a scheduled prompt waits before them', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const phone = stage.phone()
  await phone.write('hold long')
  await stage.home.prompted('hold long')
  await phone.write('/schedule in 0.1s echo scheduled')
  await stage.gateway.logged(({ msg }) => msg === 'Queued a scheduled prompt')
  for (const text of ['echo second', 'echo third', '/queue']) await phone.write(text)
  await phone.sees('3 messages waiting')
  t.match(
    phone.texts.filter((text) => text.startsWith('Queued')),
    { length: 1, 0: /^Queued, with 2 ahead/ },
  )
})

t.test('a long wait behind a turn and /new is not put down to an outage', async (t) => {
  const stage = await Stage.create(t, PLATFORMS.telegram)
  const { home, gateway } = stage
  const clock = home.write(
    'clock.mjs',
    `import { existsSync } from 'node:fs'
     const { now } = Date
     Date.now = () => now() + (existsSync(${JSON.stringify(join(home.path, 'later'))}) ? ${3 * MINUTE} : 0)`,
  )
  home.env.NODE_OPTIONS = `--import ${pathToFileURL(clock)}`
  await gateway.start()
  await stage.online()
  const phone = stage.phone()
  for (const text of ['hold long', '/new', 'echo fresh', '/queue']) await phone.write(text)
  await phone.sees('messages waiting')
  home.write('later', '')
  home.openGate('long')
  await phone.sees(/^fresh/)
  t.notMatch(phone.texts.join('\n'), /late/)
})
