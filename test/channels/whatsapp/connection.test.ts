import { Agent, createServer } from 'node:http'
import { DEFAULT_CONNECTION_CONFIG } from '@whiskeysockets/baileys'
import t from 'tap'
import { createLog } from '../../../src/base/log.js'
import { proxyAgents } from '../../../src/channels/messaging/proxy.js'
import { clientVersion } from '../../../src/channels/whatsapp/client-version.js'
import { Reconnector } from '../../../src/channels/whatsapp/reconnect.js'
import { startHttpProxy } from '../../fakes/proxy.js'
import { listenOnLoopback } from '../../support/loopback.js'
import { connected, setUp } from './harness.js'

t.test('a closing that may pass is ridden out with the same login', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  for (const [index, code] of [428, 408, 503, 500, 515].entries()) {
    fake.closeWith(code)
    await gateway.online(index + 2)
    t.match(gateway.reports.at(-2), { state: 'offline', detail: `(${code})` })
  }
  t.has(await gateway.read(fake.write(friend, 'still there?')), { text: 'still there?' })
  t.equal(await gateway.stop(), undefined)
})

t.test('515 is followed by a new connection without a pause, and a pause ends when the channel stops', async (t) => {
  const { fake, gateway } = await connected(t, { config: { reconnectDelayMs: 3_600_000 } })
  fake.closeWith(515)
  await gateway.online(2)
  fake.closeWith(503)
  await fake.until(() => gateway.reports.at(-1).state === 'offline')
  t.equal(await gateway.stop(), undefined)
  t.equal(fake.versions.length, 2)
})

t.test('a link that goes silent is given up and made anew', async (t) => {
  const { fake, gateway } = await connected(t, { timing: { pingMs: 200 } })
  fake.goSilent()
  await gateway.online(2)
  t.match(gateway.reports[1], { state: 'offline', detail: '(408)' })
})

t.test('what only the operator can cure stops the channel, and the login is kept', async (t) => {
  const { fake, start, online } = await setUp(t)
  for (const [code, remedy] of [
    [403, /banned/],
    [405, /"version"/],
    [411, /Update the app/],
  ]) {
    fake.refuseNextLogin(code)
    t.match(await (await start()).ended, { failure: { type: 'needs-operator' }, message: remedy })
  }
  t.equal(fake.versions.length, 3, 'none was tried twice')
  await t.resolves(online())
})

t.test('the older of two connections gives way', async (t) => {
  const { gateway, online } = await connected(t)
  await online()
  t.match(await gateway.ended, { failure: { type: 'needs-operator' }, message: /Another program/ })
})

t.test('an unlinked device asks for a login, and does not connect again', async (t) => {
  const { fake, gateway, start, failureOf } = await connected(t)
  const needsLogin = { failure: { type: 'needs-login' }, message: /unlinked.*tia-gateway login whatsapp-main/ }
  fake.revoke()
  t.match(await gateway.ended, needsLogin)
  t.match(await failureOf(start()), needsLogin)
  t.equal(fake.versions.length, 1)
})

t.test('the socket goes through the proxy, and claims the configured version', async (t) => {
  const proxy = await startHttpProxy()
  const { fake } = await connected(t, { agentFor: await proxyAgents(proxy.url), config: { version: '2.3000.7' } })
  t.teardown(proxy.close)
  t.same(proxy.passed, [{ method: 'CONNECT', target: new URL(fake.channel.webSocketUrl).host }])
  t.same(fake.versions, ['2.3000.7'])
})

t.test('the version is looked up only without settings for it, and again once when it is refused', async (t) => {
  const pages = ['"client_revision":11', '\\"client_revision\\": 12', 'maintenance']
  const server = await listenOnLoopback(createServer((_, response) => response.end(pages.shift())))
  t.teardown(server.close)
  const url = `${server.url}/sw.js`
  const { signal } = new AbortController()
  const context = { settings: {}, signal, agentFor: () => new Agent(), log: createLog('error', () => {}) }

  await clientVersion({ ...context, settings: { version: '2.3000.7' } }, url)
  await clientVersion({ ...context, settings: { webSocketUrl: 'ws://127.0.0.1' } }, url)
  const reconnector = new Reconnector(context, () => clientVersion(context, url))
  t.same(await reconnector.version(), [2, 3000, 11])
  await reconnector.after({ code: 405 })
  t.same(await reconnector.version(), [2, 3000, 12])
  await t.rejects(reconnector.after({ code: 405 }), { failure: { type: 'needs-operator' } })
  t.same(await clientVersion(context, url), DEFAULT_CONNECTION_CONFIG.version)
})
