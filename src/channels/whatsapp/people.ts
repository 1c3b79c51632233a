// WhatsApp names a person by phone number or by an opaque LID, and may change between the two at any message.
import { join } from 'node:path'
import { isJidGroup, isLidUser, isPnUser, jidNormalizedUser, type SignalKeyStore } from '@whiskeysockets/baileys'
import type { Sender } from '../messaging/connector.js'
import { readAuthFile, writeAuthFile } from './auth-store.js'
import type { LinkedCreds } from './logins.js'

const LID_CHATS = 'lid-chats.json'

const userOf = (jid: string): string => jid.slice(0, jid.indexOf('@'))

/** Without the device. A business may write from a device that Meta hosts, which has a domain of its own. */
const personAt = (jid = ''): string =>
  jidNormalizedUser(jid.replace(/@hosted$/, '@s.whatsapp.net').replace(/@hosted\.lid$/, '@lid'))

export class People {
  readonly #creds: LinkedCreds
  readonly #keys: SignalKeyStore
  readonly #path: string
  /** Chats that began before the number was known. They keep the LID as their id, and so their conversation. */
  readonly #lidChats: Set<string>

  private constructor(creds: LinkedCreds, keys: SignalKeyStore, path: string, lidChats: string[] | undefined) {
    this.#creds = creds
    this.#keys = keys
    this.#path = path
    this.#lidChats = new Set(lidChats)
  }

  static async load(directory: string, creds: LinkedCreds, keys: SignalKeyStore): Promise<People> {
    const path = join(directory, LID_CHATS)
    return new People(creds, keys, path, await readAuthFile<string[]>(path))
  }

  /** The ids of the linked account, its number first. */
  get ours(): string[] {
    const { id, lid } = this.#creds.me
    return [id, lid].filter(Boolean).map(jidNormalizedUser)
  }

  /** Whole JIDs are compared, as a LID can have the digits of somebody else's number. */
  isUs(jid: string | null | undefined): boolean {
    return this.ours.includes(personAt(jid ?? ''))
  }

  /** The id is the phone number where that is known. `alternate` is the other form, if the message came with it. */
  async identify(jid: string, alternate?: string): Promise<Sender> {
    const given = personAt(jid)
    const forms = this.isUs(given) ? this.ours : [given, personAt(alternate) || (await this.#otherForm(given))]
    const phone = forms.find(isPnUser)
    const lid = forms.find(isLidUser)
    return { id: phone ?? given, aliases: phone && lid ? [lid] : [] }
  }

  /** The id of a group, or of the direct chat with a person. */
  async chatOf(jid: string, alternate?: string): Promise<string> {
    if (isJidGroup(jid)) return jid
    const { id, aliases = [] } = await this.identify(jid, alternate)
    if (isLidUser(id) && !this.#lidChats.has(id)) await writeAuthFile(this.#path, [...this.#lidChats.add(id)])
    return aliases.find((lid) => this.#lidChats.has(lid)) ?? id
  }

  /** Reads the library's records directly: its own look-up may wait for the server, which would hold up intake. */
  async #otherForm(jid: string): Promise<string | undefined> {
    const [record, server] = isLidUser(jid) ? [`${userOf(jid)}_reverse`, 's.whatsapp.net'] : [userOf(jid), 'lid']
    const user = (await this.#keys.get('lid-mapping', [record]))[record]
    return user && `${user}@${server}`
  }
}
