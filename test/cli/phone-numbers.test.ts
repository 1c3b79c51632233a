import { join } from 'node:path'
import t from 'tap'
import { Store } from '../../src/store/store.js'
import { Gateway, TOKEN } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'

const [OWNER, FRIEND] = ['12025550100@s.whatsapp.net', '12025550101@s.whatsapp.net']

t.test('a phone number is one person, however it is typed', async (t) => {
  const fake = await PLATFORMS.whatsapp.start()
  const gateway = await Gateway.start(t, (config, { home }) => {
    config.channels[0].serveWebApp = true
    config.channels.push({ ...fake.unlinkedChannel, id: 'wa', allowFrom: ['+1 202 555 0100', '+1 (202) 555-0101'] })
    Object.assign(home.env, fake.env)
    home.cleanups.unshift(() => fake.close())
  })
  const access = async (...args) => JSON.parse((await gateway.cli('access', ...args, '--json')).stdout)
  const rolesOf = (people) => people.map(({ id, role }) => `${id} ${role}`).sort()
  const listed = async () => rolesOf((await access('list')).people)

  t.same(await listed(), [`${OWNER} owner`, `${FRIEND} member`])
  t.match(await access('allow', 'wa', '0012025550100'), { id: OWNER, role: 'owner' }, 'an owner stays one')
  await access('revoke', 'wa', '12025550101')
  t.same(await listed(), [`${OWNER} owner`, `${FRIEND} revoked`])

  const dashboard = async (name, ...args) => {
    const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' }
    const url = new URL(`/dashboard/${name}`, gateway.link('http').url)
    return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(args) })).json()
  }
  await dashboard('changeAccess', 'wa', '+1-202-555-0101', 'allow')
  const { channels } = (await dashboard('channels')).result
  t.same(rolesOf(channels.find(({ id }) => id === 'wa').people), [`${OWNER} owner`, `${FRIEND} member`])

  await t.test('also in a row that was stored as typed', async (t) => {
    const path = join(gateway.folder, 'gateway.db')
    await gateway.kill()
    const store = await Store.open(path)
    store.tables.people.set('wa', { id: '+1 202 555 0100', role: 'revoked' })
    store.tables.people.set('wa', { id: '+1 202 555 0101', role: 'owner' })
    store.close()
    await gateway.start()
    t.same(await listed(), [`${OWNER} revoked`, `${FRIEND} owner`])
    await access('allow', 'wa', '+1 202 555 0100')
    await access('revoke', 'wa', '+1 202 555 0101')
    t.same(await listed(), [`${OWNER} owner`, `${FRIEND} revoked`])
  })
})
