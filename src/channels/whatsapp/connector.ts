import { DisconnectReason, jidNormalizedUser, type WAMessage } from '@whiskeysockets/baileys'
import { discardSealed } from '../../media/sealed-files.js'
import type { Target } from '../../media/transfer.js'
import {
  type Capabilities,
  type Connector,
  type ConnectorContext,
  type Downloaded,
  type OutgoingFile,
  type OutgoingMessage,
  type Platform,
  PlatformError,
  type Sent,
} from '../messaging/connector.js'
import type { AuthStore } from './auth-store.js'
import { Connection } from './connection.js'
import type { MediaRef } from './content.js'
import type { Closing } from './failures.js'
import { cacheGroups } from './groups.js'
import { readMessage } from './incoming.js'
import { Intake } from './intake.js'
import { login } from './login.js'
import { authDirectoryOf, Logins, type StoredLogin } from './logins.js'
import { MAX_FILE_BYTES, Media } from './media.js'
import { recallSent, send, sendFile } from './outgoing.js'
import { passedOnIn } from './passed-on.js'
import { People } from './people.js'
import { Reconnector } from './reconnect.js'
import type { WhatsappSettings } from './settings.js'
import { TIMING, type Timing } from './timing.js'
import { normalizeUserId } from './user-ids.js'

type Context = ConnectorContext<WhatsappSettings>

const capabilities = {
  markup: 'whatsapp',
  // The limit is about 65,536 characters. Counted in bytes, a message fits whichever unit is meant.
  maxText: { length: 65_000, unit: 'utf8' },
  // No rates are published, and an account that looks like a bot gets banned. Hence no streaming by edits either.
  pace: { chatMs: 1000, groupMs: 1000, overallPerSecond: 5 },
  typing: { repeatMs: 8000 },
  maxFileBytes: MAX_FILE_BYTES,
} as const satisfies Capabilities

const accountOf = ({ creds }: StoredLogin): string => jidNormalizedUser(creds.me.id)

/** It has no `verify`: the only proof of a login is a connection, which would push a running gateway off. */
class WhatsappConnector implements Connector {
  readonly capabilities = capabilities
  readonly account: string
  readonly owner: string
  readonly normalizeUserId = normalizeUserId
  readonly #context: Context
  readonly #timing: Timing
  readonly #reconnector: Reconnector
  readonly #media: Media
  #online: Connection | undefined

  constructor(context: Context, timing: Timing, account: string) {
    this.account = account
    this.owner = account
    this.#context = context
    this.#timing = timing
    this.#media = new Media(context, timing)
    this.#reconnector = new Reconnector(context)
  }

  async run(): Promise<void> {
    const context = this.#context
    const logins = new Logins(context)
    // Read again: another process may have held the account, and moved its keys on, since `open`.
    const stored = await logins.find()
    if (accountOf(stored) !== this.account) throw new Error('Another WhatsApp account was linked meanwhile.')
    await discardSealed(context.directory)
    const store = await logins.use(stored)
    try {
      const people = await People.load(authDirectoryOf(context), stored.creds, store.keys)
      while (!context.signal.aborted) {
        const closing = await this.#connect(stored, store, people)
        if (context.signal.aborted) return
        context.report('offline', `The connection to WhatsApp ended: ${closing.cause} (${closing.code}).`)
        if (closing.code === DisconnectReason.loggedOut) await logins.markUnlinked(stored)
        await this.#reconnector.after(closing)
      }
    } finally {
      await store.close()
    }
  }

  async send(chat: string, message: OutgoingMessage): Promise<Sent> {
    return send(this.#connection(), chat, message, this.#timing.sendMs)
  }

  sendFile(chat: string, file: OutgoingFile): Promise<Sent> {
    return sendFile(() => this.#connection(), this.#media, chat, file, this.#timing.sendMs)
  }

  async download(ref: unknown, into: Target): Promise<Downloaded> {
    await this.#media.download(this.#connection(), ref as MediaRef, into)
    return {}
  }

  async setTyping(chat: string, typing: boolean): Promise<void> {
    await this.#online?.socket.sendPresenceUpdate(typing ? 'composing' : 'paused', normalizeUserId(chat))
  }

  #connection(): Connection {
    if (!this.#online) throw new PlatformError({ type: 'retry' }, 'WhatsApp is not connected.')
    return this.#online
  }

  /** Serves one connection to its end. */
  async #connect({ creds }: StoredLogin, store: AuthStore, people: People): Promise<Closing> {
    const context = this.#context
    const connection: Connection = new Connection(context, store, {
      version: await this.#reconnector.version(),
      keepAliveIntervalMs: this.#timing.pingMs,
      getMessage: (key) => recallSent(key, people, context),
      cachedGroupMetadata: (jid) => groupOf(jid),
    })
    const groupOf = cacheGroups(connection.socket)
    const intake = new Intake(connection, creds, context.log, (message) => this.#takeIn(message, people))
    connection.onOpen(() => {
      this.#online = connection
      context.report('online')
    })

    const closing = await connection.closed
    this.#online = undefined
    await intake.finish()
    store.broken.throwIfAborted()
    return closing
  }

  async #takeIn(message: WAMessage, people: People): Promise<void> {
    for (const each of [message, ...passedOnIn(message, people)]) {
      const incoming = await readMessage(each, people, this.#context)
      if (incoming) await this.#context.receive([incoming])
    }
  }
}

export async function open(context: Context, timing: Timing = TIMING): Promise<Connector> {
  return new WhatsappConnector(context, timing, accountOf(await new Logins(context).find()))
}

export default { open, login } satisfies Platform<WhatsappSettings>
