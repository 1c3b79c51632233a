import t from 'tap'
import { normalizeUserId } from '../../../src/channels/whatsapp/user-ids.js'
import { schema } from './harness.js'

const read = (keys) => schema.safeParse({ type: 'whatsapp', ...keys })

t.test('only the type is required, and numbers and versions are read as people write them', async (t) => {
  t.strictSame(read().data, { type: 'whatsapp', reconnectDelayMs: 1000 })
  for (const phoneNumber of ['+1 (202) 555-0100', 12025550100]) {
    t.equal(read({ phoneNumber }).data.phoneNumber, '12025550100')
  }
  for (const version of ['2.3000.7', [2, 3000, 7]]) t.equal(read({ version }).data.version, '2.3000.7')
})

t.test('a mistake names its key', async (t) => {
  const mistakes = [{ phoneNumber: '0170 1234567' }, { version: '2.3000' }, { webSocketUrl: 'https://relay.test' }]
  for (const mistake of mistakes) t.same(read(mistake).error.issues[0].path, Object.keys(mistake))
})

t.test('a user id may be typed in any usual way', async (t) => {
  const forms = [
    '+49 170 123-4567',
    '0049 (0)170 1234567',
    '\u202a+49 170 1234567\u202c',
    '＋４９１７０１２３４５６７',
    '491701234567',
    '491701234567@c.us',
    '+491701234567:12@s.whatsapp.net',
  ]
  for (const form of forms) t.equal(normalizeUserId(form), '491701234567@s.whatsapp.net', form)
  t.equal(normalizeUserId('491701234567:3@lid'), '491701234567@lid', 'a LID never becomes a number')
  t.equal(normalizeUserId('*'), '*')
})
