import { lstatSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import t from 'tap'
import { applyChange } from '../../src/config/json-edits.js'
import { Home } from '../support/home.js'

const WRITTEN = `\uFEFF// Mine
{
\t"gateway": {
\t\t"logLevel": "info" // 安静
\t},
\t"channels": [{ "type": "http", "id": "web", "token": "\${WEB_TOKEN}" }],
}
`.replaceAll('\n', '\r\n')
const env = { WEB_TOKEN: 'abc' }

t.test('a change leaves comments, layout, variables and a link as they are', async (t) => {
  const home = new Home(t)
  const file = home.write('dotfiles/gateway.json', WRITTEN)
  symlinkSync(file, join(home.path, 'link.json'))
  for (const change of ['gateway.language zh', 'channels.web.title 2024', 'channels[0].port 80'])
    t.match(await home.cli(['config', 'set', ...change.split(' '), '-c', 'link.json'], { env }), { status: 0 })
  t.ok(lstatSync(join(home.path, 'link.json')).isSymbolicLink())
  const expected = WRITTEN.replace('"info" // 安静', '"info", // 安静\r\n\t\t"language": "zh"')
  t.equal(readFileSync(file, 'utf8'), expected.replace('" }]', '", "title": "2024", "port": 80 }]'))
})

t.test('a bad result saves nothing, and names the cause', async (t) => {
  const home = new Home(t)
  const file = home.write('gateway.json', WRITTEN)
  const causes = {
    'gateway.loglevel warn': /Did you mean "logLevel"/,
    'channels.0.port 99999': /channels\[0\]\.port/,
    'channels.7.port 1': /no such entry/,
    'gateway.logLevel.x 1': /not an object/,
    'channels.nope.port 1': /has: web/,
  }
  for (const [change, stderr] of Object.entries(causes))
    t.match(await home.cli(['config', 'set', ...change.split(' '), '-c', file], { env }), { status: 1, stderr })
  t.match(await home.cli(['config', 'unset', '.', '-c', file], { env }), { status: 1, stderr: /with a key such as/ })
  t.equal(readFileSync(file, 'utf8'), WRITTEN)
})

t.test('an inline config is changed in place, and shown with its defaults and without its secrets', async (t) => {
  const home = new Home(t)
  const agent = { command: 'a', args: ['--api-key', 'hush-1', '--token=hush-2'], env: { MY_TOKEN: 'hush-3' } }
  const channels = [{ type: 'telegram', botToken: 'hush', proxy: 'http://me:hush@127.0.0.1:1' }]
  const directories = { '/other': { configPath: '/x' }, [home.path]: { config: { protocol: { agent }, channels } } }
  const index = home.write('.tia-gateway/directories.json', { directories })
  await home.cli(['config', 'set', 'channels.telegram-1.ownerUserId', '7497484083968569737'])
  t.has(JSON.parse(readFileSync(index, 'utf8')), { directories })
  const { stdout } = await home.cli(['config'])
  t.notMatch(stdout, 'hush')
  t.has(JSON.parse(stdout), { gateway: { logLevel: 'info' }, channels: [{ ownerUserId: '7497484083968569737' }] })
  await home.cli(['config', 'unset', 'channels.0.ownerUserId'])
  t.same(JSON.parse(readFileSync(index, 'utf8')), { directories })
})

t.test('in any layout, adding or removing a key changes that key alone and keeps every comment', async (t) => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n', ' /* , */ ', ' // ,}\n')
  const layout = fc.tuple(fc.array(fc.tuple(gap, gap), { maxLength: 3 }), fc.boolean(), gap, fc.nat(3), fc.boolean())
  const comments = (text) => text.match(/\/[/*]/g)?.length
  const holds = fc.property(layout, ([gaps, trailing, end, index, removes]) => {
    const entries = gaps.map(([before, after], at) => `${before}"k${at}": ${at}${after}`)
    const text = `{${entries.join(',')}${trailing && gaps.length > 0 ? ',' : ''}${end}}`
    const value = removes ? undefined : { a: [1] }
    const changed = applyChange(text, { path: [`k${index}`], value })
    const errors = []
    const result = JSON.stringify(parse(changed, errors, { allowTrailingComma: true }))
    const expected = JSON.stringify({ ...parse(text), [`k${index}`]: value })
    return result === expected && errors.length === 0 && comments(changed) === comments(text)
  })
  t.doesNotThrow(() => fc.assert(holds, { numRuns: 3000 }))
})
