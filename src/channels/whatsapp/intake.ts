// The library sends its receipt before it announces a message, and may then hold the message back for 20 s or drop it.
// So we take each one while it is being decrypted, inside a transaction of the key store. Until it is on disk there is
// no receipt and the keys have not moved on, so after a crash the server sends it again and it can still be read.
import { AsyncResource } from 'node:async_hooks'
import {
  type BinaryNode,
  decodeMessageNode,
  getBinaryNodeChildren,
  proto,
  unpadRandomMax16,
  type WAMessage,
} from '@whiskeysockets/baileys'
import type { Connection } from './connection.js'
import type { LinkedCreds } from './logins.js'

export class Intake {
  readonly #connection: Connection
  readonly #creds: LinkedCreds
  readonly #store: (message: WAMessage) => Promise<void>
  /** Decryption is given nothing but the ciphertext. */
  readonly #stanzas = new WeakMap<Uint8Array, BinaryNode>()
  /** Ids that are stored, and that the library has yet to announce. */
  readonly #taken = new Set<WAMessage['key']['id']>()
  readonly #underWay = new Set<Promise<unknown>>()
  #failure: { error: unknown } | undefined

  constructor(connection: Connection, creds: LinkedCreds, store: (message: WAMessage) => Promise<void>) {
    this.#connection = connection
    this.#creds = creds
    // Unbound, a send that `store` sets off would count as part of the transaction, and its keys would never be saved.
    this.#store = AsyncResource.bind(store)

    const { ev, ws, signalRepository: signal } = connection.socket
    const { decryptMessage, decryptGroupMessage } = signal
    signal.decryptMessage = (sealed) => this.#decrypt(sealed.ciphertext, () => decryptMessage(sealed))
    signal.decryptGroupMessage = (sealed) => this.#decrypt(sealed.msg, () => decryptGroupMessage(sealed))
    ws.prependListener('CB:message', (stanza: BinaryNode) => {
      for (const { content } of getBinaryNodeChildren(stanza, 'enc')) {
        if (content instanceof Uint8Array) this.#stanzas.set(content, stanza)
      }
    })

    // A few come without a ciphertext of their own: view-once messages, and those that our phone passes on.
    ev.on('messages.upsert', ({ messages }) => {
      for (const message of messages) {
        if (!this.#taken.delete(message.key.id)) this.#track(this.#hand(message))
      }
    })
  }

  /** Waits for what is under way, and fails if a message could not be stored. */
  async finish(): Promise<void> {
    await Promise.allSettled(this.#underWay)
    if (this.#failure) throw this.#failure.error
  }

  #decrypt(ciphertext: Uint8Array, decrypt: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const { ws, authState } = this.#connection.socket
    // Sends lock our own id too. Were one to overlap, each would overwrite the other's step of the session.
    const decrypted = authState.keys.transaction(async () => {
      if (!ws.isOpen) throw new Error('The message is left for the next connection')
      const plaintext = await decrypt()
      const stanza = this.#stanzas.get(ciphertext)
      if (stanza) {
        await this.#hand(this.#assemble(stanza, plaintext))
        this.#taken.add(stanza.attrs.id)
      }
      return plaintext
    }, this.#creds.me.id)
    this.#track(decrypted)
    return decrypted
  }

  #assemble(stanza: BinaryNode, plaintext: Uint8Array): WAMessage {
    const { id, lid = '' } = this.#creds.me
    const message = proto.Message.decode(unpadRandomMax16(plaintext))
    return { ...decodeMessageNode(stanza, id, lid).fullMessage, message: message.deviceSentMessage?.message ?? message }
  }

  async #hand(message: WAMessage): Promise<void> {
    try {
      await this.#store(message)
    } catch (error) {
      this.#failure ??= { error }
      // At once, or the library would tell the server to give the message up.
      this.#connection.end()
      throw error
    }
  }

  #track(work: Promise<unknown>): void {
    const forget = (): boolean => this.#underWay.delete(work)
    this.#underWay.add(work)
    work.then(forget, forget)
  }
}
