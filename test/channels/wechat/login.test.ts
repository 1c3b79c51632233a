import t from 'tap'
import { trustedAddress } from '../../../src/channels/wechat/addresses.js'
import { textsOf } from '../host.js'
import { SCANNED, setUp } from './harness.js'

const codesOf = ({ steps }) => steps.filter(({ type }) => type === 'qr')

/** Proves a stored login by a message and its answer. */
async function converse(t, { fake, start }, user) {
  const channel = await start(SCANNED)
  await fake.confirmed(fake.write(user, 'hi'))
  await channel.send(user, 'hello')
  t.same(textsOf(fake.shown(user)), ['hello'])
  t.equal(channel.connector.owner, user)
}

t.test('a scan leads to the first answer, and whoever scanned is the owner', async (t) => {
  const setting = await setUp(t)
  const { fake, open, logIn, errorOf } = setting
  t.match(await errorOf(open(SCANNED)), { failure: { type: 'needs-login' }, message: /login wechat-main/ })
  const login = logIn()
  const content = await fake.login.scan({ user: fake.users.friend, confirmed: { baseurl: '' } })
  await login.done
  t.same(login.steps, [{ type: 'qr', content }, { type: 'scanned' }])
  t.same(login.secrets, [fake.bot().token])
  await converse(t, setting, fake.users.friend)
})

t.test('an account in another data centre is followed there', async (t) => {
  const setting = await setUp(t)
  const { fake, owner, logIn } = setting
  await Promise.all([logIn().done, fake.login.scan({ elsewhere: true })])
  await converse(t, setting, owner)
  t.equal(fake.calls('sendmessage')[0].address, fake.addresses.second)
})

t.test('waiting, unknown statuses and dropped polls keep the code', async (t) => {
  const { fake, logIn } = await setUp(t)
  fake.answerNext('get_qrcode_status', { status: 'wait' }, { status: 'new' }, 502, { status: 'scaned_but_redirect' })
  const login = logIn()
  await Promise.all([login.done, fake.login.scan()])
  t.equal(codesOf(login).length, 1)
})

for (const digitsStatus of ['need_verifycode', 'confirmed_but_need_verifycode']) {
  t.test(`${digitsStatus} asks for the digits until they are right`, async (t) => {
    const { fake, logIn } = await setUp(t)
    const login = logIn({ digits: ['1111', ' 4821\n'] })
    await Promise.all([login.done, fake.login.scan({ digits: '4821', digitsStatus })])
    t.same(login.asked, [false, true])
  })
}

t.test('a code that expires or is blocked is replaced', async (t) => {
  const { fake, logIn } = await setUp(t)
  const login = logIn({ digits: ['1', '2', '3'] })
  await fake.login.expire()
  await fake.login.scan({ digits: '4821' })
  await Promise.all([login.done, fake.login.scan()])
  t.equal(codesOf(login).length, 3)
})

t.test('it gives up after three codes that nobody scans, and the old login still works', async (t) => {
  const setting = await setUp(t)
  const { fake, owner, directory, logIn, errorOf } = setting
  await fake.logIn(directory)
  const login = logIn({ qrTtlMs: 50 })
  t.match(await errorOf(login.done), { failure: { type: 'needs-login' }, message: /None of 3/ })
  t.equal(codesOf(login).length, 3)
  await converse(t, setting, owner)
})

t.test('a scan by the user who is linked already keeps the login', async (t) => {
  const setting = await setUp(t)
  const { fake, owner, directory, logIn } = setting
  await fake.logIn(directory)
  await Promise.all([logIn().done, fake.login.scan()])
  t.equal(fake.bot().token, fake.channel.token)
  await converse(t, setting, owner)
})

t.test('an answer that is of no use stores nothing', async (t) => {
  const { fake, open, logIn, errorOf } = await setUp(t)
  const failureAfter = async (confirmed) =>
    (await Promise.all([errorOf(logIn().done), fake.login.scan({ confirmed })]))[0]
  t.match(await failureAfter({ ilink_bot_id: undefined }), { message: /sent no account/ })
  t.match(await failureAfter({ status: 'binded_redirect' }), { message: /linked already/ })
  const fakeByAnotherName = fake.addresses.second.replace('127.0.0.1', 'localhost')
  t.match(await failureAfter({ baseurl: fakeByAnotherName }), { failure: { type: 'needs-operator' } })
  t.match(await errorOf(open(SCANNED)), { failure: { type: 'needs-login' } })
})

t.test('a login can be called off', async (t) => {
  const { fake, logIn, errorOf } = await setUp(t)
  const login = logIn()
  await fake.until(() => fake.calls('get_qrcode_status').length)
  await login.stop()
  t.equal((await errorOf(login.done)).name, 'AbortError')
})

t.test("only Tencent's hosts and the configured one are trusted", async (t) => {
  const configured = 'https://relay.test'
  for (const address of ['https://ilinkai.wechat.com', 'https://sz.weixin.qq.com/', 'https://relay.test:8443']) {
    t.equal(trustedAddress(address, configured), address)
  }
  for (const address of ['http://ilinkai.wechat.com', 'https://wechat.com.test', 'http://relay.test', 'nonsense']) {
    t.throws(() => trustedAddress(address, configured), /apiBaseUrl/)
  }
})
