import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { configJsonSchema } from '../../src/config/json-schema.js'
import { ROOT } from '../support/home.js'

/** Every key below a schema, as [path, its schema]. */
function keysOf(schema, path = '') {
  const kind = schema.properties?.type?.const ?? path
  const own = Object.entries(schema.properties ?? {}).map(([key, inner]) => [kind ? `${kind}.${key}` : key, inner])
  const nested = [schema.items, schema.additionalProperties, ...(schema.oneOf ?? [])].filter(Boolean)
  return [
    ...own.flatMap(([key, inner]) => [[key, inner], ...keysOf(inner, key)]),
    ...nested.flatMap((inner) => keysOf(inner, path)),
  ]
}

const keys = keysOf(await configJsonSchema())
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
