// libsignal tries a message on each session with its sender. A failed trial moves that session's ratchet too, and it is
// saved along with the one that fitted, after which neither side can read the other. There are several sessions
// whenever messages are on their way while the library starts a new one, as it does at each connection's first send.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { SignalKeyStore, SignalRepository } from '@whiskeysockets/baileys'

/** What libsignal stores for one device. The library's types take it for bytes. */
interface SessionRecord {
  _sessions: Record<string, { indexInfo: { used: number } }>
}

const trying = new AsyncLocalStorage<boolean>()

/** Has a decryption change no session but the one that it succeeded with. */
export function undoFailedTrials(keys: SignalKeyStore, signal: SignalRepository): void {
  const { set } = keys
  keys.set = async (data) => {
    if (trying.getStore() && data.session) {
      const before = await keys.get('session', Object.keys(data.session))
      for (const [id, record] of Object.entries(data.session)) restoreUnused(record as never, before[id] as never)
    }
    await set(data)
  }
  const { decryptMessage } = signal
  // The other type names its session.
  signal.decryptMessage = (sealed) => trying.run(sealed.type === 'msg', decryptMessage, sealed)
}

function restoreUnused({ _sessions: sessions }: SessionRecord, before: SessionRecord): void {
  for (const [id, earlier] of Object.entries(before._sessions)) {
    if (sessions[id]?.indexInfo.used === earlier.indexInfo.used) sessions[id] = earlier
  }
}
