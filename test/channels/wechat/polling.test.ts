import { once } from 'node:events'
import { readdirSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import t from 'tap'
import { textsOf } from '../host.js'
import { setUp } from './harness.js'

const statesOf = ({ reports }) => reports.map(({ state }) => state)

t.test('it is online before anyone writes, and signs off when it stops', async (t) => {
  const { fake, start } = await setUp(t)
  const channel = await start({ botAgent: 'MyBot/1.0' })
  await fake.connected()
  t.same(statesOf(channel), ['online'])
  t.same(channel.secrets, [fake.channel.token])
  await channel.stop()
  t.match(fake.calls('msg/notifystop'), [{ body: { base_info: { bot_agent: 'MyBot/1.0' } } }])
})

t.test('a message that a crash kept from the store is taken in at the next start, without the server', async (t) => {
  const { fake, owner, directory, start, errorOf } = await setUp(t)
  const handle = fake.write(owner, 'hello')
  const crashed = await start({}, { receive: () => Promise.reject(new Error('disk full')) })
  t.equal((await errorOf(crashed.running)).message, 'disk full')

  const restarted = await start()
  await fake.confirmed(handle)
  t.match(restarted.received, [{ id: handle.id, text: 'hello' }])
  t.notMatch(readdirSync(directory).join(), 'arrivals', 'and its copy is gone')
  await restarted.send(owner, 'still here')
  t.same(textsOf(fake.shown(owner)), ['still here'])
})

t.test('a half-written answer is skipped, and a server that honours the cursor sends it again', async (t) => {
  const { fake, owner, directory, start, errorOf } = await setUp(t)
  fake.switches.replay = true
  const handle = fake.write(owner, 'hello')
  await errorOf((await start({}, { receive: () => Promise.reject(new Error('disk full')) })).running)
  truncateSync(
    join(
      directory,
      readdirSync(directory).find((name) => name.startsWith('arrivals')),
    ),
    50,
  )
  const restarted = await start()
  await fake.confirmed(handle)
  t.same(textsOf(restarted.received), ['hello'])
})

t.test('an answer that is on its way when the channel stops is still taken in', async (t) => {
  const { fake, owner, start } = await setUp(t)
  const channel = await start()
  await fake.connected()
  fake.write(owner, 'just in time')
  await once(fake.events, 'delivered')
  await channel.stop()
  t.same(textsOf(channel.received), ['just in time'])
})

t.test('a connector that waited for the account goes on from where its holder stopped', async (t) => {
  const { fake, owner, open, start } = await setUp(t)
  fake.switches.replay = true
  const waiting = await open()
  const holder = await start()
  await fake.confirmed(fake.write(owner, 'old'))
  await holder.stop()
  waiting.run()
  await fake.confirmed(fake.write(owner, 'new'))
  t.same(textsOf(waiting.received), ['new'])
})

t.test('an answer with no cursor and no messages keeps the cursor', async (t) => {
  const { fake, owner, start } = await setUp(t)
  await start()
  await fake.confirmed(fake.write(owner, 'hi'))
  await fake.endPoll({ get_updates_buf: '', msgs: null })
  await fake.connected()
  const [, before, after] = fake.calls('getupdates').map(({ body }) => body.get_updates_buf)
  t.ok(before)
  t.equal(after, before)
})

for (const outage of [502, 524, 'hang-up', 'not-json', { errcode: -12 }]) {
  t.test(`polls that end in ${JSON.stringify(outage)} are reported and ridden out`, async (t) => {
    const { fake, owner, start } = await setUp(t)
    fake.answerNext('getupdates', outage, outage, outage)
    const channel = await start()
    await fake.confirmed(fake.write(owner, 'back'))
    t.same(textsOf(channel.received), ['back'])
    t.match(channel.reports.slice(-2), [{ state: 'offline', detail: /getupdates.*Trying again/ }, { state: 'online' }])
  })
}

t.test('a 524 after a long hold is an empty poll', async (t) => {
  const { fake, owner, start } = await setUp(t)
  const channel = await start()
  await fake.connected()
  await setTimeout(1100) // The hold itself is the input.
  await fake.endPoll(524)
  await fake.confirmed(fake.write(owner, 'hi'))
  t.same(statesOf(channel), ['online'])
})

t.test('silent polls end at a deadline, and mean offline once nothing else answers either', async (t) => {
  const { fake, start } = await setUp(t)
  fake.answerNext('getupdates', 'silence', 'stalled-body')
  const channel = await start({ longPollTimeoutMs: 100 })
  await fake.until(() => fake.calls('msg/notifystart').length === 1)
  fake.answerNext('msg/notifystart', 'hang-up')
  await fake.until(() => channel.reports.length === 3)
  t.same(statesOf(channel), ['online', 'offline', 'online'])
})

t.test('a start notice that is refused does not keep messages away', async (t) => {
  const { fake, owner, start } = await setUp(t)
  fake.bot().announced = true
  fake.answerNext('msg/notifystart', { ret: -2 })
  const channel = await start()
  await fake.confirmed(fake.write(owner, 'hi'))
  t.same(statesOf(channel), ['online'])
})

t.test('a revoked login stops the channel with the remedy', async (t) => {
  const { fake, start, errorOf } = await setUp(t)
  const channel = await start()
  await fake.connected()
  fake.revoke()
  t.match(await errorOf(channel.running), { failure: { type: 'needs-login' }, message: /login wechat-main/ })
})

t.test('a login that was only idle comes back after a new start notice', async (t) => {
  const { fake, owner, start } = await setUp(t)
  const channel = await start()
  for (const text of ['once', 'twice']) {
    await fake.endPoll({ ret: -14 })
    await fake.confirmed(fake.write(owner, text))
  }
  t.same(textsOf(channel.received), ['once', 'twice'])
  t.equal(fake.calls('msg/notifystart').length, 3)
})

t.test('it stops in the middle of a backoff', async (t) => {
  const { fake, start } = await setUp(t)
  fake.answerNext('getupdates', 502)
  const channel = await start({ reconnectDelayMs: 3_600_000 })
  await fake.until(() => statesOf(channel).includes('offline'))
  await channel.stop()
  t.equal(fake.calls('getupdates').length, 1)
})
