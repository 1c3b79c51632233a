// The library sends its receipt before it announces a message, and may then hold the message back for 20 s or drop it.
// So we take each one while it is being decrypted, inside a transaction of the key store. Until it is on disk there is
// no receipt and the keys have not moved on, so after a crash the server sends it again and it can still be read.
import { AsyncResource } from 'node:async_hooks'
import { type BinaryNode, decodeMessageNode, proto, unpadRandomMax16, type WAMessage } from '@whiskeysockets/baileys'
import { messageOf } from '../../base/errors.js'
import type { Log } from '../../base/log.js'
import type { Connection } from './connection.js'
import type { LinkedCreds } from './logins.js'
import { missingIn, requestFor } from './passed-on.js'
import { ASK_PHONE_MS } from './timing.js'

type Handler = (stanza: BinaryNode) => Promise<void>

export class Intake {
  readonly #connection: Connection
  readonly #creds: LinkedCreds
  readonly #log: Log
  readonly #store: (message: WAMessage) => Promise<void>
  /** The one whose turn it is. Decryption is given nothing but the ciphertext. */
  #stanza!: BinaryNode
  #lastTurn: Promise<unknown> = Promise.resolve()
  readonly #underWay = new Set<Promise<unknown>>()
  #failure: { error: unknown } | undefined

  constructor(connection: Connection, creds: LinkedCreds, log: Log, store: (message: WAMessage) => Promise<void>) {
    this.#connection = connection
    this.#creds = creds
    this.#log = log
    // Unbound, a send that `store` sets off would count as part of the transaction, and its keys would never be saved.
    this.#store = AsyncResource.bind(store)

    const { ws, signalRepository: signal } = connection.socket
    const { decryptMessage, decryptGroupMessage } = signal
    signal.decryptMessage = (sealed) => this.#decrypt(() => decryptMessage(sealed))
    signal.decryptGroupMessage = (sealed) => this.#decrypt(() => decryptGroupMessage(sealed))

    // The library queues only the backlog. It starts on live messages at once, so they overtake that and each other.
    const handlers = ws.listeners('CB:message') as Handler[]
    ws.removeAllListeners('CB:message').on('CB:message', (stanza: BinaryNode) => {
      this.#lastTurn = this.#lastTurn.then(() => this.#take(stanza, handlers))
    })
  }

  /** Waits for what is under way, and fails if a message could not be stored. */
  async finish(): Promise<void> {
    await Promise.allSettled(this.#underWay)
    if (this.#failure) throw this.#failure.error
  }

  async #take(stanza: BinaryNode, handlers: Handler[]): Promise<void> {
    const { ws } = this.#connection.socket
    this.#stanza = stanza
    // A failure to store it ends the connection, and a stanza that makes no sense is for the library to refuse.
    if (ws.isOpen) await this.#track(this.#takeIfEmpty(stanza)).catch(() => {})
    // Without the mark, the library's handler resolves when it is done with the message.
    const { offline: _, ...attrs } = stanza.attrs
    if (ws.isOpen) await Promise.allSettled(handlers.map((handle) => handle({ ...stanza, attrs })))
  }

  /** For one that has nothing to decrypt. */
  async #takeIfEmpty(stanza: BinaryNode): Promise<void> {
    const missing = missingIn(stanza)
    if (!missing) return
    const envelope = this.#envelope()
    if (missing === 'view-once') await this.#hand({ ...envelope, key: { ...envelope.key, isViewOnce: true } })
    else await this.#askPhone(envelope.key)
  }

  /** The library asks too, but only 2 s after it has confirmed the message. */
  async #askPhone(key: WAMessage['key']): Promise<void> {
    const connection = this.#connection
    try {
      await connection.within(ASK_PHONE_MS, () => connection.socket.sendPeerDataOperationMessage(requestFor(key)))
    } catch (error) {
      if (connection.socket.ws.isOpen)
        this.#log.warn(`A message reached only the phone, which could not be asked for it. ${messageOf(error)}`)
    }
  }

  #decrypt(decrypt: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const { ws, authState } = this.#connection.socket
    // Sends lock our own id too. Were one to overlap, each would overwrite the other's step of the session.
    const decrypted = authState.keys.transaction(async () => {
      if (!ws.isOpen) throw new Error('The message is left for the next connection')
      const plaintext = await decrypt()
      const message = proto.Message.decode(unpadRandomMax16(plaintext))
      await this.#hand({ ...this.#envelope(), message: message.deviceSentMessage?.message ?? message })
      return plaintext
    }, this.#creds.me.id)
    return this.#track(decrypted)
  }

  #envelope(): WAMessage {
    const { id, lid = '' } = this.#creds.me
    return decodeMessageNode(this.#stanza, id, lid).fullMessage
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

  #track<T>(work: Promise<T>): Promise<T> {
    const forget = (): boolean => this.#underWay.delete(work)
    this.#underWay.add(work)
    work.then(forget, forget)
    return work
  }
}
