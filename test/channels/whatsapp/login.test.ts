import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { textsOf } from '../host.js'
import { connected, filesIn, setUp } from './harness.js'

t.test('a scan links a channel, and leaves what was written meanwhile to the connector', async (t) => {
  const { fake, friend, logIn, start, failureOf } = await setUp(t)
  const config = fake.unlinkedChannel
  t.match(await failureOf(start({ config })), { failure: { type: 'needs-login' }, message: /login whatsapp-main/ })
  t.same(fake.versions, [], 'that took no connection')

  let early
  const login = logIn({ config })
  fake.events.once('logged-in', () => {
    early = fake.write(friend, 'early')
  })
  t.ok(fake.scan((await login.step(0)).content))
  t.equal(await login.ended, undefined)
  t.same(login.steps.at(-1), { type: 'scanned' })

  const gateway = await start({ config })
  await fake.confirmed(early)
  t.same(textsOf(gateway.received), ['early'])
})

t.test('when the server retires the secret, this code and later ones get a new one', async (t) => {
  const { fake, logIn } = await setUp(t)
  const login = logIn({ timing: { qrMs: 3000 } })
  const { content: first } = await login.step(0)
  await fake.retireQrSecret(first)
  t.notOk(fake.scan(first))
  const [before, renewed, next] = [first, (await login.step(1)).content, (await login.step(2)).content]
  t.not(renewed.split(',')[3], before.split(',')[3])
  t.equal(next.split(',')[3], renewed.split(',')[3])
  t.ok(fake.scan(next))
  t.equal(await login.ended, undefined)
})

t.test('with a phone number the login shows a code to type instead', async (t) => {
  const { fake, friend, logIn, online } = await setUp(t)
  const config = { ...fake.unlinkedChannel, phoneNumber: '+1 202 555 0100' }
  const login = logIn({ config })
  await fake.enterCode((await login.step(0)).code)
  t.equal(await login.ended, undefined)
  t.match(login.steps, [{ type: 'pairing-code', code: /^\w{8}$/ }, { type: 'scanned' }])
  await (await online({ config })).send(friend, 'linked')
  t.same(textsOf(fake.shown(friend)), ['linked'])
})

t.test('a login that is abandoned, runs out or is not let in leaves the old one as it was', async (t) => {
  const { fake, directory, logIn, online } = await setUp(t)
  const before = filesIn(directory)

  const abandoned = logIn({ config: { phoneNumber: '+1 202 555 0100' } })
  await abandoned.step(0)
  t.match(await abandoned.stop(), { name: 'AbortError' })

  const expired = logIn({ timing: { qrMs: 10 } })
  t.match(await expired.ended, { failure: { type: 'needs-login' }, message: /3 tries/ })
  t.notOk(fake.scan(expired.steps.at(-1).content))

  const refused = logIn()
  fake.refuseNextLogin(403)
  fake.scan((await refused.step(0)).content)
  t.match(await refused.ended, { failure: { type: 'needs-operator' } })

  t.same(filesIn(directory), before)
  await t.resolves(online())
})

t.test('a connector that still runs on the old login cannot undo a new one', async (t) => {
  const { fake, friend, directory, gateway, logIn, online } = await connected(t)
  const login = logIn()
  const { content } = await login.step(0)
  await gateway.send(friend, 'during the login')
  fake.revoke()
  t.has(await gateway.ended, { failure: { type: 'needs-login' } })
  fake.scan(content)
  await login.ended

  const second = await online()
  const again = logIn()
  fake.scan((await again.step(0)).content)
  await again.ended
  await second.send(friend, 'this moves the old keys on')
  await second.stop()

  const third = await online()
  t.has(await third.read(fake.write(friend, 'to the newest')), { text: 'to the newest' })
  t.same(fake.askedAgain, [])
  t.equal(readdirSync(join(directory, 'logins')).length, 1, 'the keys of earlier logins are gone')
})
