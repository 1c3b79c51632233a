// AGENT_DIR, which the agent shares with its test: its journal, its sessions, and the gates that the test opens.
// The benchmarks leave it unset, and then nothing is kept.
import { once } from 'node:events'
import { appendFileSync, existsSync, readdirSync, readFileSync, watch, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const dir = process.env.AGENT_DIR
const has = (name) => Boolean(dir) && existsSync(join(dir, name))

export function journal(entry) {
  if (dir) appendFileSync(join(dir, 'journal'), `${JSON.stringify({ pid: process.pid, at: Date.now(), ...entry })}\n`)
}

export async function gate(name, signal) {
  const watcher = watch(dir)
  try {
    while (!has(`gate-${name}`)) await once(watcher, 'change', { signal })
  } finally {
    watcher.close()
  }
}

export const isLoggedOut = () => has('logged-out')

export const savedSessionIds = () =>
  dir ? readdirSync(dir).flatMap((name) => name.match(/^session-(.+)/)?.[1] ?? []) : []

/** The prompts that a session has had, if there is such a session. */
export const savedHistory = (id) =>
  has(`session-${id}`) ? JSON.parse(readFileSync(join(dir, `session-${id}`), 'utf8') || '[]') : undefined

export function saveHistory(id, history) {
  if (dir) writeFileSync(join(dir, `session-${id}`), JSON.stringify(history))
}
