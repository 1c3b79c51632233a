import t from 'tap'
import { startHttpProxy, startSocksProxy } from '../../fakes/proxy.js'
import { held, outageIn, textsOf } from '../host.js'
import { fakeLark, online, run } from './harness.js'

const needsOperator = (message) => ({ failure: { type: 'needs-operator' }, message })

t.test('a message is acknowledged only once it is stored', async (t) => {
  const storing = held()
  const { lark, owner, chat, connector } = await online(t, { receive: storing.hold })
  const handle = lark.write(owner, 'keep me')
  await storing.called
  // A whole round trip, in which a hasty acknowledgement would have arrived.
  await connector.send(chat, { key: 'a', text: 'hello' })
  t.strictSame(handle.entry.acks, [])
  const calls = lark.calls.length
  storing.release()
  await lark.confirmed(handle)
  t.equal(lark.calls.length, calls, 'and waits for no call')
})

t.test('when storing fails the connector crashes, and the next one gets the message hours later', async (t) => {
  const receive = () => Promise.reject(new Error('disk full'))
  const { lark, owner, ended } = await online(t, { receive, fake: { promptRedelivery: false } })
  const handle = lark.write(owner, 'hi')
  t.equal((await ended).message, 'disk full')
  await lark.until(() => lark.connections() === 0)
  t.notOk(handle.entry.confirmed)
  const { read } = await run(lark)
  lark.pass(6 * 3600_000)
  t.match(await read(handle), { text: 'hi', sentAt: Number(handle.entry.event.message.create_time) })
})

t.test('after a late acknowledgement, and as a duplicate, a message comes again under the same id', async (t) => {
  const storing = held()
  const ids = []
  const { lark, owner } = await online(t, { receive: ([{ id }]) => storing.hold(ids.push(id)) })
  const handle = lark.write(owner, 'hi')
  await storing.called
  lark.pass(3001)
  storing.release()
  await lark.until(() => handle.entry.acks.length)
  t.notOk(handle.entry.confirmed)
  lark.pass(15_000)
  await lark.confirmed(handle)
  await lark.confirmed(lark.redeliver(handle))
  t.strictSame(ids, [handle.id, handle.id, handle.id])
})

t.test('two connections of one app get each message once between them', async (t) => {
  const { lark, owner, received } = await online(t)
  const other = await run(lark)
  await lark.until(() => lark.connections() === 2)
  const texts = Array.from({ length: 40 }, (_, n) => `message ${n + 10}`)
  await Promise.all(texts.map((text) => lark.confirmed(lark.write(owner, text))))
  t.strictSame(textsOf([...received, ...other.received]).sort(), texts)
  t.ok(received.length > 0 && other.received.length > 0)
})

t.test('stopping closes the connection, with no error and no outage', async (t) => {
  const { lark, connector, stop, reports } = await online(t)
  t.equal(connector.account, lark.channel.appId)
  t.equal(await stop(), undefined)
  await lark.until(() => lark.connections() === 0)
  t.strictSame(reports, [{ state: 'online', detail: undefined }])
})

for (const [fault, options] of [
  ['silence', {}],
  ['rate-limit', { retryAfter: 3600 }],
]) {
  t.test(`stopping does not sit out a ${fault}`, async (t) => {
    const lark = await fakeLark(t)
    lark.fail('endpoint', fault, options)
    const { stop, reports } = await run(lark, { timing: { callMs: 3600_000 } })
    await lark.until(() => (fault === 'silence' ? lark.callsOf('endpoint').length : outageIn(reports)))
    t.equal(await stop(), undefined)
    t.equal(lark.callsOf('endpoint').length, 1)
  })
}

const SHORT = { callMs: 500 }
const TROUBLES = [
  ...['token', 'bot', 'endpoint'].flatMap((call) => [
    [`a server error at ${call}`, (lark) => lark.fail(call, 'server-error'), /code 2200/],
    [`a web page at ${call}`, (lark) => lark.fail(call, 'html-page'), /HTTP 403.*"domain"/],
  ]),
  ['a cut answer', (lark) => lark.fail('token', 'cut-chunked'), /Cannot reach Lark/],
  ['no answer', (lark) => lark.fail('token', 'silence'), /no answer in/, SHORT],
  ['a busy server', (lark) => lark.fail('endpoint', 'code', { code: 1, data: {} }), /code 1 /],
  ['too many connections', (lark) => lark.fail('endpoint', 'code', { code: 1000040350 }), /Stop other programs/],
  ['a refused socket', (lark) => lark.failHandshake('refuse'), /did not open/],
  ['a stalled socket', (lark) => lark.failHandshake('silence'), /did not open/, SHORT],
]
for (const [trouble, cause, detail, timing] of TROUBLES) {
  t.test(`${trouble} is reported, ridden out, and loses nothing`, async (t) => {
    const lark = await fakeLark(t)
    cause(lark)
    const { reports, read } = await run(lark, { timing })
    t.equal((await read(lark.write(lark.users.owner, 'hi'))).text, 'hi')
    t.ok(reports.some((report) => report.state === 'offline' && detail.test(report.detail)))
    t.equal(reports.at(-1).state, 'online')
  })
}

for (const [how, fake] of [
  ['dropLinks', {}],
  ['silenceLinks', { pingSeconds: 0.4 }],
]) {
  t.test(`${how}: the lost link is noticed and replaced`, async (t) => {
    const { lark, owner, reports, read } = await online(t, { fake })
    lark[how]()
    t.equal((await read(lark.write(owner, 'hi'))).text, 'hi')
    t.match(reports, [{ state: 'online' }, { state: 'offline', detail: /dropped or went silent/ }, { state: 'online' }])
  })
}

for (const settings of [{ appSecret: 'hunter2' }, { appId: 'cli_0000000000000000' }]) {
  t.test(`a wrong ${Object.keys(settings)} stops the channel at once, with the remedy`, async (t) => {
    const lark = await fakeLark(t)
    t.match(await (await run(lark, { settings })).ended, needsOperator(/Copy "appId" and "appSecret"/))
    t.equal(lark.calls.length, 1)
  })
}

for (const [call, answer, remedy] of [
  ['endpoint', { code: 1000040345, data: {} }, /"appSecret"/],
  ['endpoint', { code: 1000040345 }, /"appSecret"/],
  ['endpoint', { code: 514, status: 200 }, /"appSecret"/],
  ['endpoint', { code: 1000040351 }, /Set "domain"/],
  ['bot', { code: 11205 }, /Bot feature/],
]) {
  t.test(`${JSON.stringify(answer)} at ${call} needs the operator`, async (t) => {
    const lark = await fakeLark(t)
    lark.fail(call, 'code', answer)
    t.match(await (await run(lark)).ended, needsOperator(remedy))
  })
}

t.test('a revoked app stops the channel, and fails a send, with the remedy', async (t) => {
  const { lark, chat, connector, ended, reports, failureOf } = await online(t)
  lark.revoke()
  t.match(await ended, needsOperator(/app is enabled/))
  t.match(reports.at(-1), { state: 'offline', detail: /app is enabled/ })
  t.match(await failureOf(connector.send(chat, { key: 'a', text: 'hi' })), needsOperator(/app is enabled/))
})

t.test('a rejected token is renewed once for all calls that met it, and each token is declared', async (t) => {
  const { lark, chat, connector, secrets } = await online(t)
  lark.pass(7200_000)
  await Promise.all(['a', 'b', 'c'].map((key) => connector.send(chat, { key, text: key })))
  t.strictSame(textsOf(lark.shown(chat)).sort(), ['a', 'b', 'c'])
  t.equal(lark.callsOf('token').length, 2)
  t.equal(new Set(secrets).size, 2)
})

t.test('a token near its end is renewed before it is rejected', async (t) => {
  const { lark, chat, connector } = await online(t, { fake: { tokenSeconds: 170 } })
  await connector.send(chat, { key: 'a', text: 'hi' })
  t.match(lark.calls.slice(-2), [{ name: 'token' }, { name: 'send' }])
  t.equal(lark.callsOf('send').length, 1)
})

t.test('a refusal that repeats the token does not pass it on', async (t) => {
  const lark = await fakeLark(t, { tokenSeconds: 0 })
  const { reports } = await run(lark, { timing: { firstPauseMs: 30_000 } })
  t.match((await lark.until(() => outageIn(reports))).detail, /Invalid access token: <secret>/)
})

for (const start of [startHttpProxy, startSocksProxy]) {
  t.test(`${start.name}: calls and the socket go through the proxy, and never around it`, async (t) => {
    const proxy = await start()
    const { lark, owner, chat, connector, reports, read, failureOf } = await online(t, { proxy: proxy.url })
    await read(lark.write(owner, 'hi'))
    await connector.send(chat, { key: 'a', text: 'hello' })

    await proxy.close()
    await lark.until(() => outageIn(reports) && lark.connections() === 0)
    t.match(await failureOf(connector.send(chat, { key: 'b', text: 'again' })), { failure: { type: 'retry' } })
    t.strictSame(textsOf(lark.shown(chat)), ['hello'])
  })
}
