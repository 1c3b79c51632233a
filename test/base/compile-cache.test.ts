import { readdirSync, readFileSync } from 'node:fs'
import module from 'node:module'
import { join } from 'node:path'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { eventually } from '../support/waiting.js'

const skip = !module.flushCompileCache && 'this Node has no compile cache'

t.test('compiled code is saved while the gateway runs, as a crash would save none', { skip }, async (t) => {
  const gateway = await Gateway.start(t, (_config, { home }) => {
    home.env.NODE_COMPILE_CACHE = join(home.path, 'compiled')
  })
  const holds = (word) =>
    readdirSync(gateway.home.env.NODE_COMPILE_CACHE, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.name.includes('.'))
      .some(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(word))

  t.ok(await eventually(() => holds('SessionThreads')), 'of the main thread')
  t.ok(await eventually(() => holds('startWebSocketChannel')), "of a channel's thread")
})
