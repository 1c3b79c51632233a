import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const randomId = (): string => randomBytes(16).toString('hex')

/** Tells a restart from another machine with the same name. */
export function identityIn(folder: string): string {
  const file = join(folder, 'cluster-id')
  if (!existsSync(file)) writeFileSync(file, randomId(), { mode: 0o600, flush: true })
  return readFileSync(file, 'utf8').trim()
}
