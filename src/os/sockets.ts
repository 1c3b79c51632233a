import { randomBytes } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { chmod } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** macOS allows 104 bytes for a socket's whole path. */
const MAX_FOLDER_BYTES = 84

/** A fresh folder for local sockets that only this user can enter: `preferred`, unless its path is too long for them. */
export function createSocketFolder(preferred: string): string {
  if (Buffer.byteLength(preferred) > MAX_FOLDER_BYTES) return mkdtempSync(join(tmpdir(), 'tia-'))
  rmSync(preferred, { recursive: true, force: true })
  mkdirSync(preferred, { recursive: true, mode: 0o700 })
  return preferred
}

export const newSocketPath = (folder: string): string =>
  process.platform === 'win32'
    ? `\\\\.\\pipe\\tia-gateway-${randomBytes(16).toString('hex')}`
    : join(folder, randomBytes(6).toString('hex'))

/** A named pipe has no mode; its random name, kept in a private file, stands in for one. */
export async function makeSocketPrivate(path: string): Promise<void> {
  if (process.platform !== 'win32') await chmod(path, 0o600)
}
