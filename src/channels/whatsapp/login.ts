import { DisconnectReason } from '@whiskeysockets/baileys'
import type { Operator, PlatformContext } from '../messaging/connector.js'
import type { AuthStore } from './auth-store.js'
import { Connection } from './connection.js'
import { type Closing, needsLogin } from './failures.js'
import { Logins } from './logins.js'
import { offerPairingCode, offerQrCodes } from './pairing.js'
import { Reconnector } from './reconnect.js'
import type { WhatsappSettings } from './settings.js'
import { TIMING, type Timing } from './timing.js'

/** A round is one connection's worth of QR codes, or one pairing code. */
const MAX_ROUNDS = 3
const MAX_FIRST_CONNECTS = 5

/** Links a new device, and makes it the current login once WhatsApp has let it in. */
export async function login(
  context: PlatformContext<WhatsappSettings>,
  operator: Operator,
  timing: Timing = TIMING,
): Promise<void> {
  const { channelId, settings, signal } = context
  const reconnector = new Reconnector(context)
  let lastClosing: Closing | undefined

  async function connect(store: AuthStore, prepare: (connection: Connection) => void): Promise<void> {
    // 401 is about the keys of that round, which are given up anyway.
    if (lastClosing && lastClosing.code !== DisconnectReason.loggedOut) await reconnector.after(lastClosing)
    const version = await reconnector.version()
    signal.throwIfAborted()
    const connection = new Connection(context, store, { version, qrTimeout: timing.qrMs })
    // Without a receipt, messages wait on the server for the connector, which can store them.
    connection.socket.ws.removeAllListeners('CB:message')
    prepare(connection)
    lastClosing = await connection.closed
    store.broken.throwIfAborted()
  }

  async function pair(store: AuthStore): Promise<boolean> {
    await connect(store, ({ socket }) =>
      settings.phoneNumber ? offerPairingCode(socket, operator, settings.phoneNumber) : offerQrCodes(socket, operator),
    )
    return Boolean(store.creds.account)
  }

  /** The phone counts the device as linked only when it has come back and logged in. */
  async function finish(store: AuthStore): Promise<boolean> {
    operator.show({ type: 'scanned' })
    let admitted = false
    for (let tries = 0; tries < MAX_FIRST_CONNECTS && !admitted; tries++) {
      await connect(store, (connection) =>
        connection.onOpen(() => {
          admitted = true
          connection.end()
        }),
      )
      if (lastClosing?.code === DisconnectReason.loggedOut) break
    }
    return admitted
  }

  const logins = new Logins(context)
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (await logins.attempt(async (store) => (await pair(store)) && finish(store))) return
    signal.throwIfAborted()
  }
  throw needsLogin(channelId, `No phone was linked to WhatsApp in ${MAX_ROUNDS} tries (${lastClosing?.cause}).`)
}
