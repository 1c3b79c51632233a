import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { Stage } from '../support/stage.js'

const needsFileLimits = { skip: !existsSync('/usr/bin/prlimit') && 'prlimit is not installed' }
const limitFiles = (gateway, bytes) => execFileSync('prlimit', [`--pid=${gateway.process.pid}`, `--fsize=${bytes}:`])

async function assertStartIsRefused(t, gateway, why) {
  const { status, stderr } = await gateway.cli('start', '-c', gateway.configPath)
  t.equal(status, 1)
  t.match(stderr, why)
  t.notMatch(stderr, /\n\s+at /)
}

t.test('on a full disk nothing is acknowledged, and a finished answer waits for room', needsFileLimits, async (t) => {
  const gateway = await Gateway.start(t)
  const socket = await gateway.socket('a')
  const running = socket.send('hold gate')
  await socket.delta('before')

  limitFiles(gateway, 1)
  gateway.home.openGate('gate')
  await gateway.logged(({ msg }) => msg.startsWith('An answer waits'))
  t.match(await gateway.http.request('POST', '/chat', { id: 'b', message: 'echo lost' }), {
    status: 503,
    body: /Make room/,
  })
  const refused = socket.send('echo lost')
  t.match(await socket.end(refused), { type: 'error', message: /Make room/ })
  t.notOk(socket.all('accepted').some(({ id }) => id === refused))

  limitFiles(gateway, 'unlimited')
  t.match(await socket.end(running), { type: 'message', text: 'before after' })
  t.equal(await gateway.http.ask('b', 'echo fine'), 'fine')
  t.same(gateway.home.prompts(), ['hold gate', 'echo fine'])
})

t.test('a damaged or newer database is named, and left as it is', async (t) => {
  const gateway = await Gateway.start(t)
  const path = join(gateway.folder, 'gateway.db')
  await gateway.kill()
  const good = readFileSync(path)
  const newer = Buffer.from(good)
  newer.writeUInt32BE(9999, 60)
  const cases = [
    [Buffer.from('not a database '.repeat(500)), /Restore it from a backup/],
    [Buffer.from(good).fill(0xff, 4096), /Restore it from a backup/],
    [newer, /written by a newer tia-gateway/],
  ]
  for (const [content, why] of cases) {
    writeFileSync(path, content)
    await assertStartIsRefused(t, gateway, why)
    // SQLite counts openings in the first 100 bytes.
    t.ok(readFileSync(path).subarray(100).equals(content.subarray(100)))
  }
})

t.test('a conversation whose rows cannot be read takes no other down', async (t) => {
  const gateway = await Gateway.start(t)
  const path = join(gateway.folder, 'gateway.db')
  await gateway.http.ask('broken', 'echo first')
  await gateway.kill()
  writeFileSync(path, readFileSync(path, 'latin1').replaceAll('{"options":{}}', '{"options":{{{'), 'latin1')

  await gateway.start()
  await gateway.call('post', 'http:broken', { text: 'echo second', asPrompt: true })
  await gateway.actorWhen('session/http:broken', ({ restarts }) => restarts > 1)
  t.match(await gateway.logged(({ level }) => level >= 50), { actor: 'session/http:broken', msg: /crashed.*JSON/ })
  t.equal(await gateway.http.ask('healthy', 'echo fine'), 'fine')
})

t.test('a home that cannot be written is named', async (t) => {
  const gateway = Gateway.create(t)
  await t.test('read-only', { skip: process.getuid?.() === 0 && 'root may write anywhere' }, async (t) => {
    chmodSync(gateway.home.path, 0o500)
    await assertStartIsRefused(t, gateway, /must be able to read and write there/).finally(() =>
      chmodSync(gateway.home.path, 0o700),
    )
  })
  gateway.home.write('.tia-gateway', 'a file')
  await assertStartIsRefused(t, gateway, /A file stands where a folder belongs/)
})

t.test(
  'a chat app is not told of a message that found no room, so it is answered later',
  needsFileLimits,
  async (t) => {
    const stage = await Stage.start(t, PLATFORMS.telegram)
    const { gateway, home } = stage
    const phone = stage.phone()
    await phone.write('hold gate')
    await home.prompted('hold gate')
    limitFiles(gateway, 1)
    await phone.write('echo second')
    home.openGate('gate')
    await gateway.logged(({ msg }) => msg.startsWith('An answer waits'))
    await gateway.logged(({ actor, msg }) => actor === 'channel/chat' && msg.includes('Make room'))
    limitFiles(gateway, 'unlimited')
    await phone.sees('after')
    await phone.sees('second')
    t.same(home.prompts(), ['hold gate', 'echo second'])
  },
)
