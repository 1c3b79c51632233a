import { readFileSync } from 'node:fs'
import t from 'tap'
import { Gateway } from '../../support/gateway.js'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

const LIBRARIES = ['telegraf', '@larksuiteoapi/node-sdk', '@whiskeysockets/baileys']

function logImports(_config, { home }) {
  home.env.IMPORT_LOG = home.write('imports', '')
  home.env.NODE_OPTIONS = `--import ${new URL('import-log.js', import.meta.url)}`
}

function librariesOf({ home }) {
  const imports = readFileSync(home.env.IMPORT_LOG, 'utf8')
  return LIBRARIES.filter((library) => imports.includes(library))
}

t.test('a gateway without messaging channels loads none of their libraries', async (t) => {
  const gateway = await Gateway.start(t, logImports)
  t.equal(await gateway.http.ask('a', 'echo light'), 'light')
  t.same(librariesOf(gateway), [])
})

t.test('a gateway with Telegram loads that library alone', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, {}, logImports)
  t.equal(await stage.phone().ask('echo light'), 'light')
  t.same(librariesOf(stage), ['telegraf'])
})
