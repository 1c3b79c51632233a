import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Gateway } from '../support/gateway.js'
import { AGENTS } from './agents.js'
import { binsOf } from './install.js'
import { assertOffline } from './offline.js'

/** Starts a gateway with the preset `name`, whose program is on PATH and talks to `model`. */
export function startGateway(t, name, model, keys = {}, edit = () => {}) {
  assertOffline()
  const { env, files } = AGENTS[name]
  return Gateway.start(t, (config, { home }) => {
    const TMPDIR = join(home.path, 'tmp')
    mkdirSync(TMPDIR)
    for (const [path, text] of Object.entries(files?.(model.url) ?? {})) home.write(path, text)
    home.env.PATH = `${binsOf(name)}:${home.env.PATH}`
    // Only conversations on one thread can share a process.
    config.gateway.sessionThreads = 1
    config.protocol.agent = { preset: name, cwd: home.workspace, env: { TMPDIR, ...env(model.url) }, ...keys }
    edit(config)
  })
}
