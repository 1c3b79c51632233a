// The library sends from inside a transaction of the key store, and commits it afterwards. A crash in between would
// take the ratchet back, and the next message would reuse a key that the phone has spent and cannot decrypt with.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { SignalKeyStore, WASocket } from '@whiskeysockets/baileys'

const encrypting = new AsyncLocalStorage<boolean>()

/** Has each encryption put its keys in `disk` before it gives out the ciphertext. A step that is never sent does no harm. */
export function saveKeysBeforeSending(
  { authState: { keys }, signalRepository: signal }: WASocket,
  disk: SignalKeyStore,
): void {
  const { set } = keys
  keys.set = async (data) => {
    await set(data)
    if (encrypting.getStore()) await disk.set(data)
  }
  const { encryptMessage, encryptGroupMessage } = signal
  signal.encryptMessage = (plain) => encrypting.run(true, encryptMessage, plain)
  signal.encryptGroupMessage = (plain) => encrypting.run(true, encryptGroupMessage, plain)
}
