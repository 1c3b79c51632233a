import { execFile } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  watch,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import processOnSpawn from 'process-on-spawn'
import { whenever } from './waiting.js'

// tap would load its own hooks and signal handlers into every process that a test starts, and so into the gateway.
processOnSpawn.removeAllListeners()

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url))
export const BIN = join(ROOT, 'dist/tia-gateway.js')
export const AGENT = fileURLToPath(new URL('agent/main.js', import.meta.url))
/** The scripted agent, as `--agent` takes it. */
export const AGENT_COMMAND = `"${process.execPath}" "${AGENT}"`

/** A throw-away home directory, with a workspace and a folder for the scripted agent. */
export class Home {
  path = realpathSync(mkdtempSync(join(tmpdir(), 'tia-')))
  workspace = join(this.path, 'workspace')
  agentDir = join(this.path, 'agent')
  env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: this.path }
  /** Run before the folder is removed, the last one first. */
  cleanups = []

  constructor(t) {
    mkdirSync(this.workspace)
    mkdirSync(this.agentDir)
    t.teardown(async () => {
      for (const cleanup of this.cleanups.toReversed()) await cleanup()
      for (const pid of this.pids()) kill(pid)
      rmSync(this.path, { recursive: true, force: true, maxRetries: 5 })
    })
  }

  /** `protocol.agent` for the scripted agent. */
  agent(quirks = '') {
    return {
      command: process.execPath,
      args: [AGENT],
      cwd: this.workspace,
      env: { AGENT_DIR: this.agentDir, AGENT_QUIRKS: quirks },
    }
  }

  write(name, content, options = {}) {
    const path = join(this.path, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(
      path,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
      options,
    )
    return path
  }

  /** Puts a shell script in bin/, and returns its path. By default it is the scripted agent under another name. */
  program(name, script = `exec ${AGENT_COMMAND}`) {
    return this.write(`bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  }

  /** Runs a command to its end. */
  cli(args, { cwd = this.path, env = {}, input = '' } = {}) {
    return new Promise((resolve) => {
      execFile(process.execPath, [BIN, ...args], { cwd, env: { ...this.env, ...env } }, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, stdout, stderr }),
      ).stdin.end(input)
    })
  }

  /** What the scripted agent has done. */
  journal(event) {
    const path = join(this.agentDir, 'journal')
    const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []
    return lines.map((line) => JSON.parse(line)).filter((entry) => !event || entry.event === event)
  }

  prompts() {
    return this.journal('start').map(({ text }) => text)
  }

  async journaled(event, matches = () => true) {
    const watcher = watch(this.agentDir)
    return whenever(watcher, 'change', () => this.journal(event).find(matches)).finally(() => watcher.close())
  }

  prompted(text) {
    return this.journaled('start', (entry) => entry.text.includes(text))
  }

  openGate(name) {
    writeFileSync(join(this.agentDir, `gate-${name}`), '')
  }

  /** The processes that run in this home, orphans included. Empty where there is no /proc. */
  pids() {
    const isHere = (pid) => {
      try {
        return readlinkSync(`/proc/${pid}/cwd`).startsWith(this.path)
      } catch {
        return false
      }
    }
    return existsSync('/proc')
      ? readdirSync('/proc')
          .map(Number)
          .filter((pid) => pid && isHere(pid))
      : []
  }
}

export function kill(pid, signal = 'SIGKILL') {
  try {
    return process.kill(pid, signal)
  } catch {
    return false
  }
}
