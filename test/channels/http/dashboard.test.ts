import { readFileSync } from 'node:fs'
import t from 'tap'
import { TOKEN } from '../../support/gateway.js'
import { HttpClient } from '../../support/http-client.js'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'
import { eventually } from '../../support/waiting.js'

const stage = await Stage.start(t, PLATFORMS.telegram, { notifyFailures: false }, (config) => {
  config.channels.push({ type: 'http', id: 'http', token: TOKEN, serveWebApp: true })
  config.channels.push({ type: 'http', id: 'open', serveWebApp: true })
  config.protocol.agent.env.SERVICE_API_KEY = 'agents-own-key-0123'
})
const { gateway, fake } = stage
const post = (name, ...args) => gateway.http.request('POST', `/dashboard/${name}`, args)
const call = async (...asked) => (await post(...asked)).json.result

t.test('a channel without a token has one for its dashboard alone, which link shows', async (t) => {
  const { url, dashboardLink } = gateway.link('open')
  const token = new URL(dashboardLink).searchParams.get('token')
  t.equal(await new HttpClient({ url }).ask('c', 'echo open'), 'open')
  const statusWith = async (token) =>
    (await new HttpClient({ url, token }).request('POST', '/dashboard/status', [])).status
  t.same(await Promise.all([undefined, TOKEN, token].map(statusWith)), [401, 401, 200])
  t.match((await gateway.cli('link')).stdout, dashboardLink)
  t.notMatch(gateway.lines.join('\n'), token)
})

t.test('only the named operations can be called, and only with their own arguments', async (t) => {
  for (const name of ['store', 'links', 'post', 'constructor']) t.equal((await post(name)).status, 404, name)
  t.match(await post('restart', 7), { status: 400, json: { error: /Wrong arguments/ } })
  t.match(await post('restart', 'nobody', false), { status: 400, json: { error: /no actor named/ } })
  t.match(await post('logIn', 'chat'), { status: 400, json: { error: /has no login/ } })
})

t.test('no response holds a secret', async (t) => {
  await gateway.http.ask('leak', `echo ${TOKEN}`)
  const asked = [['status'], ['channels'], ['conversations'], ['readConfig'], ['transcript', 'http:leak']]
  const responses = await Promise.all(asked.map((one) => post(...one)))
  t.ok(responses.every(({ status }) => status === 200))
  const all = responses.map(({ body }) => body).join()
  for (const secret of [TOKEN, fake.channel.botToken, 'agents-own-key-0123']) t.notMatch(all, secret)
})

t.test('a send that was given up is sent when the operator retries it', async (t) => {
  const phone = stage.phone()
  const chat = `chat:${fake.chatOf(phone.user)}`
  const stuck = (state) => eventually(async () => (await call('channels')).stuck.find((send) => send.state === state))
  fake.failSends('refuse', 2, phone.user)
  await phone.write('echo stubborn')
  await stuck('parked')
  // Each answer that overtakes it is a strike against it.
  for (const strike of [1, 2, 3]) {
    fake.failSends('refuse', 2, phone.user)
    await phone.write(`echo later ${strike}`)
    await phone.sees(`later ${strike}`)
  }
  t.match(await stuck('undeliverable'), { chat, text: 'stubborn', error: /rights/ })
  await call('retrySends', chat)
  t.ok(await phone.sees('stubborn'))
})

t.test('a config that is wrong, stale or half masked is not saved', async (t) => {
  const before = readFileSync(gateway.configPath, 'utf8')
  const { version } = await call('readConfig')
  const refusal = async (path, value, shown = version) =>
    (await post('saveConfig', shown, [{ path, value }])).json.error
  t.match(await refusal(['gateway', 'logLevel'], 'loud'), /gateway\.logLevel/)
  t.match(await refusal(['gateway', 'logLevel'], 'warn', 'older'), /has changed/)
  t.match(await refusal(['channels', 1, 'token'], '[secret]x'), /real value/)
  t.equal(readFileSync(gateway.configPath, 'utf8'), before)
})
