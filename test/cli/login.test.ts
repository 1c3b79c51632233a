import t from 'tap'
import { renderUnicodeCompact } from 'uqr'
import { Command } from '../support/command.js'
import { Gateway } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { steps } from '../support/prompts.js'
import { Stage } from '../support/stage.js'

const run = ({ home, gateway }, ...args) => new Command(home, ...args, '-c', gateway.configPath)
const qrCode = (content) => renderUnicodeCompact(content, { border: 2 })
const loggedOut = (t) => Stage.create(t, PLATFORMS.wechat, { token: undefined, allowFrom: [] })
const ownerOf = (stage) => stage.phone(stage.fake.users.owner)
const failure = ({ gateway }) => gateway.actorWhen('channel/chat', ({ state }) => state === 'failed')

t.jobs = 2

t.test('start draws the QR code, a new one when it expires, and then answers whoever scanned', async (t) => {
  const stage = await loggedOut(t)
  const terminal = run(stage, 'start')
  await terminal.shows(qrCode(await stage.fake.login.expire()))
  await terminal.shows(qrCode(await stage.fake.login.scan({ digits: '123456' })))
  await terminal.shows('Type the digits')
  terminal.type('123456')
  const output = await terminal.shows('Connected')
  t.equal(await ownerOf(stage).ask('echo hello'), 'hello')
  t.notMatch(output, '/pair')
  t.notMatch(output, stage.fake.bot().token)
})

t.test('--login asks for a scan although there is a login, and only once', async (t) => {
  const stage = await Stage.create(t, PLATFORMS.wechat)
  const { fake, gateway } = stage
  const terminal = run(stage, 'start', '--login')
  await terminal.shows(qrCode(await fake.login.scan({ user: fake.users.friend })))
  await terminal.shows('Connected')
  await gateway.call('restart', 'channel/chat', false)
  t.equal(await stage.phone(fake.users.friend).ask('echo anew'), 'anew')
})

t.test('--takeover still holds after the scan that --login asks for', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.wechat)
  const { home, fake } = stage
  const configPath = home.write('second.json', { ...stage.gateway.config, gateway: { name: 'second' } })
  const gateway = Object.assign(new Gateway(), { home, configPath })
  const terminal = run({ home, gateway }, 'start', '--login', '--takeover')
  await fake.login.scan()
  await terminal.shows('Logged in')
  const settled = ({ activity, detail }) => activity === 'online' || detail?.includes('in use')
  t.equal((await gateway.actorWhen('channel/chat', settled)).activity, 'online')
})

t.test('a service without a login says what to run, and takes that login up', async (t) => {
  const stage = await loggedOut(t)
  await stage.gateway.start()
  t.match(await failure(stage), { detail: /tia-gateway login chat/ })
  const terminal = run(stage, 'login', 'chat')
  await terminal.shows(qrCode(await stage.fake.login.scan()))
  await terminal.shows('has taken the login up')
  t.equal(await terminal.status, 0)
  t.equal(await ownerOf(stage).ask('echo hello'), 'hello')
  stage.check(t)
})

for (const attended of [false, true]) {
  t.test(`an expired login keeps the reply until a scan at ${attended ? 'start' : 'login'}`, async (t) => {
    const stage = await Stage.create(t, PLATFORMS.wechat)
    const { fake, gateway, home } = stage
    const phone = ownerOf(stage)
    const terminal = attended ? run(stage, 'start') : undefined
    if (!attended) await gateway.start()
    await phone.write(steps({ gate: 'expired' }, 'kept'))
    await home.prompted('kept')
    fake.revoke()
    await (attended ? terminal.shows('Scan this') : failure(stage))
    home.openGate('expired')
    await home.journaled('end')

    const login = attended ? undefined : run(stage, 'login', 'chat')
    await fake.login.scan()
    await (attended ? terminal.shows('Logged in') : login.status)
    await stage.online()
    await phone.write('echo back')
    await phone.sees('back')
    t.same(phone.texts, ['kept', 'back'])
    stage.check(t)
  })
}

t.test('start shows the pairing code, which makes an owner', async (t) => {
  const stage = await Stage.create(t, PLATFORMS.telegram, { allowFrom: [] })
  const [command] = (await run(stage, 'start').shows('/pair ')).match(/\/pair \w+/)
  t.match(await ownerOf(stage).ask(command), /paired, as an owner/)
})

t.test('login names the cause for a channel that has none, or does not exist', async (t) => {
  const { gateway } = await Stage.create(t, PLATFORMS.telegram)
  const login = (id) => gateway.cli('login', id, '-c', gateway.configPath)
  t.match(await login('chat'), { status: 1, stderr: /has no login/ })
  t.match(await login('other'), { status: 1, stderr: /The config has: chat/ })
})
