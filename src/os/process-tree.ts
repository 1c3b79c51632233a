// Agents start tools in process groups of their own, and a pid may be given out again after a restart. So a process
// tree is known by a mark in its environment, which every descendant inherits.
import { execFile, type SpawnOptions } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

const MARK_VARIABLE = 'TIA_GATEWAY_PROCESS'
const onWindows = process.platform === 'win32'
const run = promisify(execFile)

export interface ProcessTree {
  mark: string
  /** Its first process, while that is known to be ours. */
  pid?: number
}

/** Options that make a process the root of a tree. On Windows, only one that is not detached ends with the gateway. */
export const treeRoot = (mark: string, env: NodeJS.ProcessEnv): SpawnOptions => ({
  env: { ...env, [MARK_VARIABLE]: mark },
  detached: !onWindows,
  windowsHide: true,
})

/** Signals every process of the tree, and says whether there was any. */
export async function signalTree({ mark, pid }: ProcessTree, signal: 'SIGTERM' | 'SIGKILL'): Promise<boolean> {
  if (onWindows) {
    if (pid) await run('taskkill', ['/pid', String(pid), '/T', '/F']).catch(() => {})
    return false
  }
  if (pid) send(-pid, signal)
  const marked = await processesWith(`${MARK_VARIABLE}=${mark}`)
  // An agent may have started this very gateway.
  return marked.filter((member) => member !== process.pid && send(member, signal)).length > 0
}

export const isAlive = (pid: number): boolean => send(pid, 0)

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal)
  } catch {
    return false
  }
}

async function processesWith(variable: string): Promise<number[]> {
  if (process.platform !== 'linux') {
    const { stdout } = await run('ps', ['-axEww', '-o', 'pid=,command='], { maxBuffer: Number.POSITIVE_INFINITY })
    return stdout.split('\n').flatMap((line) => (line.includes(variable) ? Number.parseInt(line, 10) : []))
  }
  const found: number[] = []
  for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
    const environment = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')
    if (environment.includes(variable)) found.push(pid)
  }
  return found
}
