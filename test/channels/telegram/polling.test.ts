import t from 'tap'
import { proxyAgents } from '../../../src/channels/messaging/proxy.js'
import platform from '../../../src/channels/telegram/connector.js'
import { startHttpProxy, startSocksProxy } from '../../fakes/proxy.js'
import { held, outageIn, textsOf } from '../host.js'
import { fakeTelegram, online, run } from './harness.js'

t.test('a message is confirmed only once it is stored', async (t) => {
  const storing = held()
  const { telegram, owner, connector } = await online(t, { receive: storing.hold })
  const handle = telegram.write(owner, 'keep me')
  await storing.called
  // A whole round trip, in which a hasty poll would have arrived.
  await connector.setTyping(owner, true)
  t.notOk(handle.entry.confirmed)
  storing.release()
  t.ok(await telegram.confirmed(handle))
})

t.test('when storing fails the connector crashes, and the next one gets everything in order', async (t) => {
  const telegram = await fakeTelegram(t)
  const texts = Array.from({ length: 250 }, (_, n) => `message ${n}`)
  const handles = texts.map((text) => telegram.write(telegram.users.owner, text))
  const crashing = await run(telegram, { receive: () => Promise.reject(new Error('disk full')) })
  t.equal((await crashing.ended).message, 'disk full')
  const { received } = await run(telegram)
  await telegram.confirmed(handles.at(-1))
  t.strictSame(textsOf(received), texts)
})

t.test('update ids that start again from a lower number are followed', async (t) => {
  const { telegram, owner, read } = await online(t)
  await read(telegram.write(owner, 'before'))
  telegram.restartUpdateIdsAt(5)
  t.equal((await read(telegram.write(owner, 'after'))).text, 'after')
})

t.test('what an earlier program subscribed to does not hide messages from us', async (t) => {
  const telegram = await fakeTelegram(t)
  await telegram.call('getUpdates', { allowed_updates: ['poll'] })
  const { read } = await run(telegram)
  await telegram.connected()
  t.equal((await read(telegram.write(telegram.users.owner, 'hi'))).text, 'hi')
})

t.test('stopping ends an open poll, with no error and no outage', async (t) => {
  const { connector, telegram, stop, reports } = await online(t)
  t.equal(connector.account, String(telegram.bot.id))
  t.equal(await stop(), undefined)
  t.strictSame(reports, [{ state: 'online', detail: undefined }])
})

t.test('stopping ends a long wait that Telegram asked for, during which it was not polled', async (t) => {
  const { telegram, stop, reports } = await online(t)
  telegram.fail('getUpdates', 'rate-limit', { retryAfter: 280 })
  await telegram.until(() => outageIn(reports))
  const calls = telegram.calls.length
  await telegram.call('getMe')
  t.equal(await stop(), undefined)
  t.match(reports.at(-1).detail, /wait 280 s/)
  t.notOk(telegram.calls.slice(calls).some(({ method }) => method === 'getUpdates'))
})

for (const [fault, detail] of [
  ['server-error', /502/],
  ['rate-limit', /wait 1 s/],
  ['html-page', /is not from a Bot API server/],
  ['cut-chunked', /Cannot reach Telegram: (Premature close|aborted)/],
  ['cut-with-length', /Cannot reach Telegram/],
  ['silence', /no answer in/],
  ['lose-answer', /Cannot reach Telegram: socket hang up/],
]) {
  for (const method of ['getMe', 'getUpdates']) {
    t.test(`${fault} on ${method} is reported, ridden out, and loses nothing`, async (t) => {
      const telegram = await fakeTelegram(t)
      telegram.fail(method, fault)
      const handle = telegram.write(telegram.users.owner, 'hi')
      const hangs = ['silence', 'cut-with-length'].includes(fault)
      const { reports, received } = await run(telegram, { timing: hangs ? { callMs: 500, pollGraceMs: 500 } : {} })
      await telegram.confirmed(handle)
      t.match(reports[0], { state: 'offline', detail })
      t.equal(reports.at(-1).state, 'online')
      t.strictSame(textsOf(received), ['hi'])
    })
  }
}

t.test('a long poll that stays silent is given up', async (t) => {
  const { telegram, owner, reports, read } = await online(t, { timing: { pollSeconds: 1, pollGraceMs: 500 } })
  telegram.fail('getUpdates', 'silence')
  await telegram.until(() => reports.some(({ detail }) => /no answer in/.test(detail)))
  t.equal((await read(telegram.write(owner, 'hi'))).text, 'hi')
})

t.test('another poller is named, and we go on once it has left', async (t) => {
  const { telegram, owner, reports, read } = await online(t)
  await telegram.call('getUpdates')
  t.match((await telegram.until(() => outageIn(reports))).detail, /Another program/)
  await read(telegram.write(owner, 'hi'))
  t.equal(reports.at(-1).state, 'online')
})

t.test('a webhook is named and left to its owner, and we go on once it is deleted', async (t) => {
  const telegram = await fakeTelegram(t)
  telegram.setWebhook(true)
  const { reports } = await run(telegram)
  await telegram.until(() => reports.length >= 3)
  t.ok(reports.every(({ state, detail }) => state === 'offline' && /has a webhook.*deleteWebhook/.test(detail)))
  await telegram.call('deleteWebhook')
  await telegram.connected()
  t.equal(reports.at(-1).state, 'online')
})

t.test('a revoked token stops the channel with the remedy, also at the next start', async (t) => {
  const { telegram, ended, reports } = await online(t)
  const remedy = { failure: { type: 'needs-operator' }, message: /rejected the bot token.*@BotFather/ }
  telegram.revoke()
  t.match(await ended, remedy)
  t.match(reports.at(-1), { state: 'offline', detail: remedy.message })
  t.match(await (await run(telegram)).ended, remedy)
})

t.test('what is no token is refused without being repeated', async (t) => {
  const error = await platform.open({ settings: { botToken: 'hunter2' } }).catch((error) => error)
  t.match(error, { failure: { type: 'needs-operator' }, message: /looks like/ })
  t.notMatch(error.message, 'hunter2')
})

t.test('the path of apiBaseUrl is kept, and a wrong one is named', async (t) => {
  const { telegram, reports } = await online(t, { fake: { basePath: '/relay/tg' } })
  t.equal(reports[0].state, 'online')
  const settings = { ...telegram.channel, apiBaseUrl: `${telegram.channel.apiBaseUrl}/wrong` }
  const { ended } = await run(telegram, { settings })
  t.match(await ended, { failure: { type: 'needs-operator' }, message: /apiBaseUrl/ })
})

t.test('the menu holds the commands that Telegram can list', async (t) => {
  const commands = [
    { name: 'msg-start', description: 'x'.repeat(300) },
    { name: '停', description: 'Cancel' },
  ]
  const { telegram } = await online(t, { commands })
  await telegram.until(() => telegram.menu().length)
  t.strictSame(telegram.menu(), [{ command: 'msg_start', description: 'x'.repeat(256) }])
})

t.test('a menu that cannot be set costs only a warning', async (t) => {
  const telegram = await fakeTelegram(t)
  telegram.fail('setMyCommands', 'html-page')
  const { logs, read } = await run(telegram)
  t.equal((await read(telegram.write(telegram.users.owner, 'hi'))).text, 'hi')
  t.match(await telegram.until(() => logs[0]), { level: 'warn', message: /command menu/ })
})

for (const start of [startHttpProxy, startSocksProxy]) {
  t.test(`${start.name}: polls and sends go through the proxy, and never around it`, async (t) => {
    const proxy = await start()
    const agentFor = await proxyAgents(proxy.url)
    const { telegram, owner, connector, reports, read, failureOf } = await online(t, { agentFor })
    await read(telegram.write(owner, 'hi'))
    await connector.send(owner, { key: 'a', text: 'hello' })
    t.equal(proxy.passed[0].target, new URL(telegram.channel.apiBaseUrl).host)

    await proxy.close()
    t.match((await telegram.until(() => outageIn(reports))).detail, /Cannot reach Telegram.*"proxy"/)
    t.match(await failureOf(connector.send(owner, { key: 'b', text: 'again' })), { failure: { type: 'retry' } })
    t.strictSame(textsOf(telegram.shown(owner)), ['hello'])
  })
}
