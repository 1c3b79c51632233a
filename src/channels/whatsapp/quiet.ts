// Keeps key material off every output.
import type { SocketConfig } from '@whiskeysockets/baileys'
import type { Log } from '../../base/log.js'

const LIBSIGNAL_LINE =
  /^((Closing|Opening|Migrating|Removing old closed|Closing open|V1) session|Session (already|error)|Failed to decrypt message with|Decrypted message with closed|WARNING: Expected pubkey|Unhandled bucket type)/

let filtered = false

/** libsignal prints whole sessions, private keys included. Other lines pass, as a login shares its console. */
export function silenceLibsignal(): void {
  if (filtered) return
  filtered = true
  for (const level of ['info', 'warn', 'error'] as const) {
    const print = console[level]
    console[level] = (...values: unknown[]) => {
      if (typeof values[0] !== 'string' || !LIBSIGNAL_LINE.test(values[0])) print(...values)
    }
  }
}

/** Passes on the words of the library's complaints, but never their fields, which hold keys and messages. */
export function libraryLogger(log: Log): SocketConfig['logger'] {
  const ignore = (): void => {}
  const complain = (fields: unknown, words?: string): void =>
    log.debug('The WhatsApp library complains', { cause: typeof fields === 'string' ? fields : words })
  const logger: SocketConfig['logger'] = {
    level: 'warn',
    child: () => logger,
    trace: ignore,
    debug: ignore,
    info: ignore,
    warn: complain,
    error: complain,
  }
  return logger
}
