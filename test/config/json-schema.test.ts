import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { configKeys, keysOf } from '../support/config-keys.js'
import { ROOT } from '../support/home.js'

const keys = await configKeys()
const where = (test) => keys.filter(([, schema]) => test(schema)).map(([path]) => path)

t.same(
  where(({ description }) => !description),
  [],
  'every key has a description',
)
for (const secret of ['protocol.agent.apiKey', 'http.token', 'wechat.token', 'telegram.botToken', 'lark.appSecret'])
  t.ok(where(({ writeOnly }) => writeOnly).includes(secret), `${secret} is marked as a secret`)
t.match(new Map(keys).get('http.serveWebApp'), { type: 'boolean', default: false })

const shipped = new Map(keysOf(JSON.parse(readFileSync(join(ROOT, 'dist/config.schema.json'), 'utf8'))))
t.same(shipped.get('http.port').type, ['integer', 'string'], 'the shipped schema admits a variable for a number')
