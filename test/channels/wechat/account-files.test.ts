import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { textsOf } from '../host.js'
import { SCANNED, setUp } from './harness.js'

/** Leaves the files of tia-gateway 0.4 as they are after it has read one message of the owner. */
async function leaveOldFiles({ fake, owner, directory, start }) {
  const earlier = await start()
  const handle = fake.write(owner, 'read by the old gateway')
  await fake.confirmed(handle)
  await earlier.stop()
  rmSync(directory, { recursive: true })
  mkdirSync(directory)
  const { id: botId, token: botToken } = fake.bot()
  const files = {
    'account.json': JSON.stringify({ botToken, botId, userId: owner, baseUrl: fake.addresses.first, savedAt: 1 }),
    'state.json': JSON.stringify({
      updatesBuf: fake.calls('getupdates').at(-1).body.get_updates_buf,
      contextTokens: { [`${botId}:${owner}`]: handle.message.context_token, [`other@im.bot:${owner}`]: 'stale' },
      lastMessageId: 101,
    }),
  }
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content)
  return files
}

t.test("the old gateway's login, cursor and context tokens are taken over, and its files left alone", async (t) => {
  const setting = await setUp(t)
  const { fake, owner, directory, open, start } = setting
  const files = await leaveOldFiles(setting)
  fake.switches.replay = true
  const channel = await start(SCANNED)
  await fake.until(() => channel.reports.length)
  await channel.send(owner, 'upgraded')
  await fake.confirmed(fake.write(owner, 'new'))
  t.same(textsOf(fake.shown(owner)), ['upgraded'])
  t.same(textsOf(channel.received), ['new'])
  for (const [name, content] of Object.entries(files)) {
    t.equal(readFileSync(join(directory, name), 'utf8'), content)
    rmSync(join(directory, name))
  }
  t.equal((await open(SCANNED)).connector.owner, owner, 'the login outlives those files')
})

t.test("a new login takes nothing from the old gateway's", async (t) => {
  const setting = await setUp(t)
  const { fake, owner, start, logIn, errorOf } = setting
  await leaveOldFiles(setting)
  fake.revoke()
  await Promise.all([logIn().done, fake.login.scan()])
  const channel = await start(SCANNED)
  await fake.connected()
  t.equal(fake.calls('getupdates').at(-1).body.get_updates_buf, '')
  t.match(await errorOf(channel.send(owner, 'held')), { message: /only after the user has written/ })
})

t.test('a connector that is still writing does not undo a new login', async (t) => {
  const { fake, owner, directory, start, logIn, errorOf } = await setUp(t)
  await fake.logIn(directory)
  const receive = () => Promise.all([logIn().done, fake.login.scan({ user: fake.users.friend })])
  const old = await start(SCANNED, { receive })
  fake.write(owner, 'its cursor is saved after the scan')
  t.equal((await errorOf(old.running)).failure.type, 'needs-login')

  const renewed = await start(SCANNED)
  await fake.confirmed(fake.write(fake.users.friend, 'hi'))
  t.equal(renewed.connector.owner, fake.users.friend)
  t.not(renewed.connector.account, old.connector.account)
})

t.test('of a token in the config and a scan, the later one counts', async (t) => {
  const { fake, open, logIn } = await setUp(t)
  fake.revoke()
  await Promise.all([logIn({ token: fake.channel.token }).done, fake.login.scan()])
  t.same((await open()).secrets, [fake.bot().token])
  t.same((await open({ token: 'pasted-later' })).secrets, ['pasted-later'])
})

t.test('one token is one account, whether it is stored or configured', async (t) => {
  const { fake, directory, open } = await setUp(t)
  const { account } = (await open()).connector
  await fake.logIn(directory)
  t.equal((await open(SCANNED)).connector.account, account)
  t.notOk(fake.channel.token.includes(account))
})

t.test('files are private, and go to dataDirectoryPath if it is set', async (t) => {
  const { fake, owner, directory, start, logIn } = await setUp(t)
  const dataDirectoryPath = join(directory, '微信 data')
  await Promise.all([logIn({ dataDirectoryPath }).done, fake.login.scan()])
  await start({ ...SCANNED, dataDirectoryPath })
  await fake.confirmed(fake.write(owner, 'hi'))
  t.same(readdirSync(directory), ['微信 data'])
  const modes = ['.', ...readdirSync(dataDirectoryPath)].map(
    (name) => statSync(join(dataDirectoryPath, name)).mode & 0o777,
  )
  if (process.platform !== 'win32') t.same(modes, [0o700, 0o600, 0o600])
})

t.test('a damaged login is named, without its content', async (t) => {
  const { fake, directory, open, errorOf } = await setUp(t)
  mkdirSync(directory)
  writeFileSync(join(directory, 'login.json'), `{"token": ${fake.channel.token}`)
  t.match(await errorOf(open(SCANNED)), { failure: { type: 'needs-operator' }, message: /login\.json/ })
})
