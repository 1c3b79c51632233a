import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { steps, streamedWords } from '../support/prompts.js'
import { filePart } from '../support/samples.js'
import { eventually } from '../support/waiting.js'
import { Cable } from './cable.js'
import { Host, Nats, needsNats, online, startCluster, startGateway } from './support.js'

const WORDS = streamedWords(300).join('')
const impatient = (config) => {
  config.cluster.lostAfterMs = 3000
}
/** Its process ends only by force, some seconds after it is asked to. */
const stubborn = (config, { home }) => {
  config.protocol.agents.coder = home.agent('ignore-eof')
}
const outcomeOf = async (gateway, outcome) => gateway.logged((line) => line.msg === 'turn' && line.outcome === outcome)

/** Unlike a signal, this is not fooled by an orphan that nobody has reaped. */
const runs = ({ home }, pid) => home.pids().includes(pid)

/** Starts a turn that never ends, and resolves with its id and its process. */
async function hang(chat, { home }) {
  const id = chat.send(steps('working', { verb: 'hang' }))
  await chat.delta('working')
  return { id, pid: home.journal('start').at(-1).pid }
}

async function assertLoadedAfterEndOf(t, pid, { home }) {
  await home.journaled('spawn', (entry) => entry.pid !== pid)
  t.notOk(runs({ home }, pid), 'the old process is gone before a new one starts')
}

t.test('a broker that is killed in mid-stream only pauses the turn', needsNats, async (t) => {
  const { nats, gateway, host } = await startCluster(t)
  const chat = await gateway.socket('a')
  const id = chat.send('stream 300 5')
  await chat.delta('w20 ')
  await nats.kill('SIGKILL')
  t.match(await gateway.actorWhen('cluster', ({ activity }) => activity === 'offline'), { detail: /No connection/ })
  await nats.start()
  t.equal((await chat.end(id)).text.trim(), WORDS.trim())
  t.equal(chat.streamed, WORDS)
  t.equal(host.home.prompts().length, 1)
})

t.test(
  'a file arrives whole though the broker is killed while it is stored, and while it is fetched',
  needsNats,
  async (t) => {
    const { nats, gateway, host } = await startCluster(t)
    const content = randomBytes(16 * 2 ** 20)
    host.home.write('workspace/large.bin', content)
    const media = join(gateway.folder, 'media')
    const bucket = join(nats.store, 'jetstream/$G/streams/OBJ_tia-files-alpha')
    const chat = await gateway.socket('a')
    const id = chat.send('/file-send large.bin')
    for (const isUnderWay of [
      () => readdirSync(join(bucket, 'msgs')).some((name) => statSync(join(bucket, 'msgs', name)).size > 2 ** 20),
      () => existsSync(media),
    ]) {
      await eventually(isUnderWay)
      await nats.kill('SIGKILL')
      await nats.start()
    }
    t.match(await chat.end(id), { files: [{ name: 'large.bin' }] })
    const copies = readdirSync(media, { recursive: true }).filter((path) => path.endsWith('large.bin'))
    t.same(
      copies.map((path) => readFileSync(join(media, path)).equals(content)),
      [true],
    )
  },
)

t.test('a broker that has lost its data is set up again', needsNats, async (t) => {
  const { nats, gateway } = await startCluster(t, { editGateway: impatient })
  const chat = await gateway.socket('a')
  await chat.ask('echo first')
  await nats.kill('SIGKILL')
  await gateway.actorWhen('host/alpha', ({ state }) => state === 'stopped')
  rmSync(nats.store, { recursive: true })
  await nats.start()
  t.match(await chat.ask('whoami'), 'turn:2')
})

async function startOverCable(t, editGateway) {
  const nats = await Nats.start(t)
  const cable = await Cable.to(t, nats.port)
  const host = Host.create(t, 'alpha', cable.url, impatient).start()
  const gateway = await startGateway(t, nats.url, editGateway)
  await online(gateway, 'alpha')
  return { cable, host, gateway, chat: await gateway.socket('a') }
}

t.test('a link that is cut for a while loses nothing in either direction', needsNats, async (t) => {
  const { cable, host, chat } = await startOverCable(t)
  const id = chat.send(steps({ verb: 'ask', args: 'make' }, { verb: 'stream', args: '300 5' }))
  await chat.question()
  for (const whileCut of [() => chat.send('/approve'), () => {}]) {
    cable.cut()
    host.forgetPrinted()
    whileCut()
    await host.printed(/No connection/)
    cable.mend()
    await chat.delta('w20 ')
  }
  t.equal((await chat.end(id)).text.trim(), `outcome:allow_once${WORDS}`.trim())
})

t.test('a link that stays cut ends the turn on both sides, and it is not run again', needsNats, async (t) => {
  const { cable, host, gateway, chat } = await startOverCable(t, impatient)
  const { id, pid } = await hang(chat, host)
  cable.cut()
  t.match(JSON.stringify(await chat.end(id)), /Host alpha is gone.*\/retry/)
  t.ok(await outcomeOf(gateway, 'cut'))
  await eventually(() => !runs(host, pid))
  cable.mend()
  t.match(await chat.ask('whoami'), 'turn:2')
  t.equal(host.home.prompts().length, 2)
})

t.test('a conversation waits for its killed host, while new ones go to the other', needsNats, async (t) => {
  const { gateway, hosts } = await startCluster(t, {
    names: ['alpha', 'beta'],
    editGateway: impatient,
    editHost: stubborn,
  })
  const [chat, second] = [await gateway.socket('a'), await gateway.socket('b')]
  await Promise.all([chat.ask('echo first'), second.ask('echo second')])
  t.same(
    hosts.map(({ home }) => home.prompts().length),
    [1, 1],
    'each goes to the least loaded',
  )
  const [own, other] = hosts[0].home.prompts()[0] === 'echo first' ? hosts : hosts.toReversed()

  const { id, pid } = await hang(chat, own)
  own.process.kill('SIGKILL')
  await chat.end(id)
  t.ok(await outcomeOf(gateway, 'cut'))
  t.match(await gateway.actor(`host/${own.name}`), { activity: 'offline', detail: /is gone/ })

  const dropped = chat.send('echo dropped')
  await chat.notice(new RegExp(`host ${own.name} is away`))
  chat.send('/cancel')
  t.match(JSON.stringify(await chat.end(dropped)), /cancel/i)
  const waiting = chat.send('whoami')
  t.equal(await (await gateway.socket('c')).ask('echo third'), 'third')
  t.same(other.home.prompts(), ['echo second', 'echo third'])

  t.ok(runs(own, pid), 'its agent has outlived the host')
  own.start()
  await assertLoadedAfterEndOf(t, pid, own)
  t.match((await chat.end(waiting)).text, 'turn:3')
})

t.test('listed files keep a conversation on their host, until /new', needsNats, async (t) => {
  const { gateway, hosts } = await startCluster(t, { names: ['alpha', 'beta'] })
  const ask = (message) => gateway.http.ask('a', message)
  const file = filePart('a.txt', 'text/plain', 'hi')
  await ask('/file-upload-start')
  await ask({ id: 'u1', role: 'user', parts: [file] })
  const listed = await ask('/file-upload-end')
  const [own, other] = listed.includes(hosts[0].home.path) ? hosts : hosts.toReversed()
  await own.kill()
  const waiting = ask('/file-list')
  await gateway.actorWhen('session/http:a', ({ activity }) => activity === 'busy')
  await online(gateway, own.start().name)
  t.match(await waiting, own.home.path)
  await own.kill()
  await ask('/new')
  t.equal(await ask('echo free'), 'free')
  t.same(other.home.prompts(), ['echo free'])
})

for (const [what, crash] of Object.entries({
  'a killed gateway': (gateway) => gateway.crashAndRestart(),
  'a terminated thread': (gateway) => gateway.call('restart', 'session/ws:a', true),
})) {
  t.test(`after ${what}, a session is loaded only once its old process is gone`, needsNats, async (t) => {
    const { gateway, host } = await startCluster(t, { editHost: stubborn })
    const chat = await gateway.socket('a')
    const { pid } = await hang(chat, host)
    await chat.stored('whoami')
    await Promise.all([crash(gateway), assertLoadedAfterEndOf(t, pid, host)])
    await host.home.prompted('whoami')
    t.equal(new Set(host.home.journal('start').map(({ sessionId }) => sessionId)).size, 1)
    t.equal(host.home.prompts().length, 2)
  })
}

t.test('a host ends the agents of a gateway that stays away', needsNats, async (t) => {
  const { gateway, host } = await startCluster(t, { editGateway: impatient })
  const { pid } = await hang(await gateway.socket('a'), host)
  await gateway.kill('SIGKILL')
  await host.printed(/No longer serving gateway/)
  t.ok(await eventually(() => !runs(host, pid)))
})

t.test('on SIGTERM a host lets a running turn finish, and the next waits for it', needsNats, async (t) => {
  const { gateway, host } = await startCluster(t, {
    editHost: (config) => Object.assign(config, { gateway: { shutdownGraceMs: 600_000 } }),
  })
  const chat = await gateway.socket('a')
  const [running, next] = chat.sendTogether('hold go', 'whoami')
  await chat.delta('before ')
  const exited = host.kill()
  await gateway.actorWhen('host/alpha', ({ state }) => state === 'stopping')
  host.home.openGate('go')
  t.equal((await chat.end(running)).text, 'before after')
  t.equal(await exited, 0)
  t.equal(host.home.prompts().length, 1)
  host.start()
  t.match((await chat.end(next)).text, 'turn:2')
  t.equal(await gateway.kill(), 0)
  t.ok(await host.printed(/the gateway has stopped/))
})
