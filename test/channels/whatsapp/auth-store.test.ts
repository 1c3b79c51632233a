import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { connected, filesIn, setUp } from './harness.js'

const importedIn = (directory) => join(directory, 'logins', '0-imported')

t.test('the old directory is taken over into private files, and left as it is', async (t) => {
  const { fake, friend, directory, online } = await setUp(t)
  writeFileSync(join(directory, 'session-1.0.json'), '')
  const old = filesIn(directory)
  const gateway = await online()
  await fake.confirmed(fake.write(friend, 'uses up an old pre-key'))
  await gateway.send(friend, 'makes a session')
  await gateway.stop()

  t.has(filesIn(directory), old)
  t.match(
    gateway.logs.find(({ level }) => level === 'warn'),
    { fields: { file: 'session-1.0.json' } },
  )
  const folder = importedIn(directory)
  t.equal(statSync(folder).mode & 0o777, 0o700)
  t.same([...new Set(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777))], [0o600])

  const restarted = await online()
  t.has(await restarted.read(fake.write(friend, 'on the same session')), { text: 'on the same session' })
  t.notOk(filesIn(folder)['pre-key-1.json'], 'the import is not repeated')
  t.same(fake.askedAgain, [])
})

t.test('damaged credentials are named, never replaced, and a login gets past them', async (t) => {
  const { fake, directory, gateway, start, online, logIn, failureOf } = await connected(t)
  await gateway.stop()
  const path = join(importedIn(directory), 'creds.json')
  for (const damage of ['', '{}', 'null', readFileSync(path, 'utf8').slice(0, 500)]) {
    writeFileSync(path, damage)
    t.match(await failureOf(start()), { failure: { type: 'needs-operator' }, message: path })
    t.equal(readFileSync(path, 'utf8'), damage)
  }
  const login = logIn()
  fake.scan((await login.step(0)).content)
  await login.ended
  await t.resolves(online())
})

t.test('old credentials that were cut off are damage, and unfinished ones are no login', async (t) => {
  const { directory, start, failureOf } = await setUp(t)
  const path = join(directory, 'creds.json')
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), account: undefined }))
  t.has(await failureOf(start()), { failure: { type: 'needs-login' } })
  writeFileSync(path, '')
  t.match(await failureOf(start()), { failure: { type: 'needs-operator' }, message: path })
})

t.test('a damaged key stops the channel, and the message that needed it waits', async (t) => {
  const { fake, friend, directory, gateway, start } = await connected(t)
  const path = join(importedIn(directory), 'pre-key-1.json')
  const whole = readFileSync(path)
  writeFileSync(path, '{"private":')
  const message = fake.write(friend, 'waits')
  t.match(await gateway.ended, { failure: { type: 'needs-operator' }, message: path })
  writeFileSync(path, whole)
  t.has(await (await start()).read(message), { text: 'waits' })
})
