import t from 'tap'
import { addressOf } from '../../../src/channels/lark/address.js'
import { settings } from '../../../src/channels/lark/settings.js'
import { section, text } from '../../../src/config/fields.js'

const schema = section(settings({ secret: text }))
const app = { appId: 'cli_0123456789abcdef', appSecret: 's' }

t.test('the domain is Feishu unless it names Lark or an address', async (t) => {
  const addressFor = (domain) => addressOf(schema.parse({ ...app, domain }).domain)
  t.equal(addressFor(undefined), 'https://open.feishu.cn')
  t.equal(addressFor('lark'), 'https://open.larksuite.com')
  t.equal(addressFor('https://open.example.test'), 'https://open.example.test')
  t.match(schema.safeParse({ ...app, domain: 'larksuite' }).error.issues, [{ path: ['domain'], message: /"lark"/ }])
})

t.test('an id that the SDK would ignore is refused, and so is a missing secret', async (t) => {
  t.match(schema.safeParse({ appId: 'cli_test' }).error.issues, [
    { path: ['appId'], message: /16 hex digits/ },
    { path: ['appSecret'] },
  ])
})
