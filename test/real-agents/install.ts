import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { AGENTS } from './agents.js'
import { runOffline } from './offline.js'

const CACHE = join(tmpdir(), 'tia-real-agents')

function folderOf(name) {
  const hash = createHash('sha256').update(JSON.stringify(AGENTS[name].packages)).digest('hex')
  return join(CACHE, `${name}-${hash.slice(0, 8)}`)
}

export const binsOf = (name) => join(folderOf(name), 'node_modules/.bin')

/** Installs an agent unless it is in the cache. No install script runs but its `postinstall`, and that offline. */
export async function install(name) {
  const { packages, postinstall } = AGENTS[name]
  const folder = folderOf(name)
  if (existsSync(folder)) return
  console.error(`Installing ${name} into ${folder}`)
  mkdirSync(CACHE, { recursive: true })
  // The folder gets its name last, so that an interrupted install is never taken for a whole one.
  const staging = mkdtempSync(`${folder}-partial-`)
  const options = { cwd: staging, stdio: ['ignore', 2, 2] }
  try {
    writeFileSync(join(staging, 'package.json'), JSON.stringify({ private: true, dependencies: packages }))
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], options)
    if (postinstall && !(await runOffline(postinstall, options))) throw new Error(`${postinstall} failed`)
    if (!existsSync(folder)) renameSync(staging, folder)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}
