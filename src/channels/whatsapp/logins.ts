// Each login has a folder of its own under logins/, and login.json names the one that counts. Only a login that has
// succeeded writes that file, and a connector writes only in its own folder, so neither can undo the other.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { type AuthenticationCreds, initAuthCreds } from '@whiskeysockets/baileys'
import type { PlatformContext } from '../messaging/connector.js'
import { AuthStore, CREDS_FILE, inBatches, readAuthFile, writeAuthFile } from './auth-store.js'
import { needsLogin, needsOperator, unlinked } from './failures.js'
import type { WhatsappSettings } from './settings.js'

type Context = PlatformContext<WhatsappSettings>
export type LinkedCreds = AuthenticationCreds & Required<Pick<AuthenticationCreds, 'me'>>

export interface StoredLogin {
  folder: string
  creds: LinkedCreds
}

const CURRENT_LOGIN = 'login.json'
const UNLINKED_MARK = 'unlinked.json'
/** Folders sort by age, and this one is the oldest. */
const IMPORTED_FOLDER = '0-imported'
const OLD_KEY_FILE =
  /^(pre-key|session|sender-key|app-state-sync|lid-mapping|device-list|tctoken|identity-key)-.*\.json$/

export const authDirectoryOf = ({ settings, directory }: Context): string => settings.authDirectoryPath ?? directory

export class Logins {
  readonly #context: Context
  readonly #root: string
  readonly #folders: string

  constructor(context: Context) {
    this.#context = context
    this.#root = authDirectoryOf(context)
    this.#folders = join(this.#root, 'logins')
  }

  /** Writes nothing, so it is safe while another process holds the account. */
  async find(): Promise<StoredLogin> {
    const { channelId } = this.#context
    const current = await readAuthFile<{ folder: string }>(join(this.#root, CURRENT_LOGIN))
    const folder = join(this.#folders, current ? String(current.folder) : IMPORTED_FOLDER)
    if (existsSync(join(folder, UNLINKED_MARK))) throw unlinked(channelId)

    const ours = join(folder, CREDS_FILE)
    const path = current || existsSync(ours) ? ours : join(this.#root, CREDS_FILE)
    const creds = await readAuthFile<Partial<AuthenticationCreds> | null>(path)
    if (isLinked(creds)) return { folder, creds }
    // The old gateway also stored logins that were never finished.
    if (path !== ours && (creds === undefined || creds?.noiseKey)) {
      throw needsLogin(channelId, `Channel "${channelId}" is not linked to WhatsApp.`)
    }
    throw needsOperator(`${path} is missing or incomplete. Restore it, or run "tia-gateway login ${channelId}".`)
  }

  /** For the holder of the account. */
  async use({ folder, creds }: StoredLogin): Promise<AuthStore> {
    if (!existsSync(join(folder, CREDS_FILE))) await this.#importInto(folder, creds)
    const older = (await readdir(this.#folders)).filter((name) => name < basename(folder))
    await Promise.all(older.map((name) => rm(join(this.#folders, name), { recursive: true, force: true })))
    return new AuthStore(folder, creds)
  }

  markUnlinked({ folder }: StoredLogin): Promise<void> {
    return writeAuthFile(join(folder, UNLINKED_MARK), { at: new Date() })
  }

  /** Lets `link` fill a new store, which becomes the current login if it resolves with true. */
  async attempt(link: (store: AuthStore) => Promise<boolean>): Promise<boolean> {
    const name = `${Date.now()}-${randomUUID()}`
    const folder = join(this.#folders, name)
    const store = new AuthStore(folder, initAuthCreds())
    let linked = false
    try {
      linked = await link(store)
    } finally {
      await store.close()
      if (!linked) await rm(folder, { recursive: true, force: true })
    }
    store.broken.throwIfAborted()
    if (linked) await writeAuthFile(join(this.#root, CURRENT_LOGIN), { folder: name })
    return linked
  }

  /** Copies the files of tia-gateway 0.4. The credentials come last, so an import that was cut short starts again. */
  async #importInto(folder: string, creds: LinkedCreds): Promise<void> {
    const names = (await readdir(this.#root)).filter((name) => OLD_KEY_FILE.test(name))
    await inBatches(names, async (name) => {
      // The old gateway did without such a key too, and WhatsApp makes a new one.
      const key = await readAuthFile(join(this.#root, name)).catch(() =>
        this.#context.log.warn('A damaged key of the old WhatsApp login was left out', { file: name }),
      )
      if (key) await writeAuthFile(join(folder, name), key)
    })
    await writeAuthFile(join(folder, CREDS_FILE), creds)
  }
}

/** `registered` stays false after a scan, and `me` is set as soon as a pairing code is asked for. */
const isLinked = (creds: Partial<AuthenticationCreds> | null | undefined): creds is LinkedCreds =>
  Boolean(creds?.account && creds.me?.id && creds.noiseKey && creds.signedIdentityKey && creds.signedPreKey)
