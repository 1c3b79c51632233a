import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Gateway } from '../support/gateway.js'
import { AGENTS } from './agents.js'
import { binsOf } from './install.js'
import { assertOffline } from './offline.js'

/** Sets a home up for the preset `name`, whose program is then on PATH and talks to `model`. Returns `protocol.agent`. */
export function agentIn(home, name, model) {
  assertOffline()
  const { env, files } = AGENTS[name]
  const TMPDIR = join(home.path, 'tmp')
  mkdirSync(TMPDIR)
  for (const [path, text] of Object.entries(files?.(model.url) ?? {})) home.write(path, text)
  home.env.PATH = `${binsOf(name)}:${home.env.PATH}`
  return { preset: name, cwd: home.workspace, env: { TMPDIR, ...env(model.url) } }
}

export function startGateway(t, name, model, keys = {}, edit = () => {}) {
  return Gateway.start(t, (config, { home }) => {
    // Only conversations on one thread can share a process.
    config.gateway.sessionThreads = 1
    config.protocol.agent = { ...agentIn(home, name, model), ...keys }
    edit(config)
  })
}

/** The agent's own request for the prompt with this marker. Its calls for titles and routing offer no tools. */
export const requestFor = (model, marker) =>
  model.requested((request) => request.marker === marker && request.tools.length > 0)
