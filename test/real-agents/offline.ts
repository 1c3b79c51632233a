// Real agents phone home, so they run only where there is nothing but loopback, and no login of the user's.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { networkInterfaces, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import which from 'which'

const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`
const TOOLS = { unshare: 'util-linux', ip: 'iproute2' }

const find = (tool) => which.sync(tool, { path: `${process.env.PATH}:/usr/sbin:/sbin`, nothrow: true })

export function inNamespace(...command) {
  // Anyone but root needs a user namespace to get a network namespace.
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user']
  const script = '"$0" link set lo up && exec "$@"'
  return [find('unshare'), ['--net', ...asRoot, '/bin/sh', '-c', script, find('ip'), ...command]]
}

/** Says why this machine cannot run anything offline, if it cannot. */
export function obstacle() {
  if (process.platform !== 'linux') return 'only Linux has them'
  const missing = Object.keys(TOOLS).find((tool) => !find(tool))
  if (missing) return `"${missing}" is missing. Install the package ${TOOLS[missing]}`
  const { status, stderr, error } = spawnSync(...inNamespace('true'), { env: { PATH }, encoding: 'utf8' })
  return status === 0 ? undefined : `this user may not create one (${error?.message ?? stderr.trim()})`
}

/** Runs a Node script with only loopback, a temporary home and no environment but `env`. Says whether it succeeded. */
export async function runOffline(script, { cwd, env, stdio = 'inherit' }) {
  const home = mkdtempSync(join(tmpdir(), 'tia-offline-'))
  const child = spawn(...inNamespace(process.execPath, script), {
    cwd,
    env: { PATH, HOME: home, TMPDIR: tmpdir(), TIA_OFFLINE: '1', ...env },
    stdio,
  })
  const [status] = await once(child, 'exit').finally(() => rmSync(home, { recursive: true, force: true }))
  return status === 0
}

export function assertOffline() {
  const addresses = Object.values(networkInterfaces()).flat()
  if (process.env.TIA_OFFLINE && addresses.every(({ internal }) => internal)) return
  throw new Error('Real agents could phone home from here. Run them with "npm run test:agents".')
}
