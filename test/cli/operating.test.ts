import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { MAX_LOG_BYTES } from '../../src/cli/log-file.js'
import { Command } from '../support/command.js'
import { Gateway } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { Stage } from '../support/stage.js'

t.test('cancel, channel, history and clean', async (t) => {
  const gateway = await Gateway.start(t)
  const history = async (...args) => JSON.parse((await gateway.cli('history', '--json', ...args)).stdout)
  const socket = await gateway.socket('a')
  t.match(await gateway.cli('cancel', 'ws:a'), { stdout: /Nothing is running/ })
  const held = socket.send('hold never')
  await socket.delta('before')
  t.match((await history('ws:a')).messages, [{ direction: 'in', text: 'hold never', state: 'running' }])
  t.match(await gateway.cli('cancel', 'ws:a'), { stdout: /Cancelling/ })
  await socket.end(held)

  t.match(await gateway.cli('channel', 'stop', 'nope'), { status: 1, stderr: /has: http, ws\./ })
  await gateway.cli('channel', 'stop', 'ws')
  await socket.closed
  await gateway.call('post', 'ws:a', { text: 'while away' })
  t.match((await history('ws:a', '-n', '1')).messages, [{ text: 'while away', state: 'pending' }])
  gateway.config.gateway.maxFileBytes = 1000
  gateway.saveConfig()
  t.match(await gateway.cli('reload'), { stdout: /Restarted: http\./ })
  t.equal((await gateway.actor('channel/ws')).state, 'stopped')
  await gateway.cli('channel', 'start', 'ws')
  await (await gateway.socket('a')).frame(({ text }) => text === 'while away')
  t.match(await gateway.cli('clean'), { stdout: /Removed 0 expired/ })

  await gateway.kill()
  t.match((await history()).chats, [{ chat: 'ws:a', waiting: 0, undelivered: 0 }])
  t.match(await gateway.cli('history', 'ws:a'), { stdout: /bot \(cancelled, delivered\)\n {4}before/ })
  t.match(await gateway.cli('history', 'ws:b'), { status: 1, stderr: /Nothing is stored/ })
  t.same(JSON.parse((await gateway.cli('clean', '--json')).stdout), { files: 0, records: 0 })
})

t.test("a script's prompt is a turn of its own, even if it looks like the answer to an open question", async (t) => {
  const gateway = await Gateway.start(t)
  const socket = await gateway.socket('a')
  const asking = socket.send('ask make')
  await socket.question()
  await gateway.cli('send', 'ws:a', '--prompt', '1')
  socket.send('/deny')
  t.equal((await socket.end(asking)).text, 'outcome:reject_once')
  await gateway.home.journaled('start', ({ text }) => text === '1')
  t.match(await gateway.cli('log'), { stdout: /asked about a tool call.*denied a tool call \(execute\), by a person/s })
})

t.test('history tells what a platform has taken from what it has not', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram)
  const phone = stage.phone()
  await phone.ask('echo one')
  stage.fake.fail('sendMessage', 'rate-limit', { retryAfter: 280 })
  await phone.write('echo two')
  await stage.gateway.logged(({ next }) => next === 'wait')
  const { chats } = JSON.parse((await stage.gateway.cli('history', '--json')).stdout)
  t.match(chats, [{ messages: 2, undelivered: 1 }])
  const { stdout } = await stage.gateway.cli('history', chats[0].chat)
  t.match(stdout, /\(delivered\)\s+one.*\(pending.*\)\s+two/s)
})

t.test('the log is private and rotated, and --tail follows it across that', async (t) => {
  const gateway = await Gateway.start(t)
  const file = join(gateway.folder, 'logs/gateway.log')
  const tail = new Command(gateway.home, 'log', '--tail')
  await tail.shows('Started tia-gateway')

  appendFileSync(file, `${' '.repeat(MAX_LOG_BYTES)}\n`)
  await gateway.http.ask('a', 'echo hi')
  await tail.shows('http:a: turn completed')
  t.match(tail.stdout, /Started tia-gateway.*http:a: turn completed/s)
  t.same(
    [file, `${file}.1`].map((path) => statSync(path).mode & 0o777),
    [0o600, 0o600],
  )
  await gateway.kill()
  t.match(await gateway.cli('log'), { stdout: /Started tia-gateway.*turn completed.*Stopping/s })
})
