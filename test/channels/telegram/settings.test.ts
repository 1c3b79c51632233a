import t from 'tap'
import { settings } from '../../../src/channels/telegram/settings.js'
import { section, text } from '../../../src/config/fields.js'

const schema = section(settings({ secret: text }))

t.test('only the token is required, and an address must be a web address', async (t) => {
  t.strictSame(schema.parse({ botToken: '1:a' }), { botToken: '1:a', apiBaseUrl: 'https://api.telegram.org' })
  t.match(schema.safeParse({}).error.issues, [{ path: ['botToken'] }])
  t.match(schema.safeParse({ botToken: '1:a', apiBaseUrl: 'telegram' }).error.issues, [{ path: ['apiBaseUrl'] }])
})
