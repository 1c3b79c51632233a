import { randomInt } from 'node:crypto'
import { DAY } from '../base/time.js'
import type { Database } from './database.js'

export interface Person {
  id: string
  role: 'owner' | 'member' | 'revoked'
  name?: string | null
}

/** Without the characters that are mistaken for each other. */
const CODE_ALPHABET = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789'
const CODE_LENGTH = 8
const INVITATION_MS = DAY

/** Who has been admitted to a channel, or shut out of it, other than by the config. */
export class People {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** Newest first. */
  of(channelId: string): Person[] {
    return this.#db.rows('SELECT id, role, name FROM people WHERE channel = ? ORDER BY rowid DESC', channelId)
  }

  set(channelId: string, { id, role, name }: Person): void {
    const known = this.#db.value<string>('SELECT name FROM people WHERE channel = ? AND id = ?', channelId, id)
    this.#db.run('INSERT OR REPLACE INTO people VALUES (?, ?, ?, ?)', channelId, id, role, name ?? known ?? null)
  }

  /** The channel's one-time code. It stays the same until it is used. */
  offerCode(channelId: string): string {
    const fresh = Array.from({ length: CODE_LENGTH }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join('')
    const sql = 'INSERT INTO pairing_codes VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET offered_at = ?3 RETURNING code'
    return this.#db.column<string>(sql, channelId, fresh, Date.now())[0] as string
  }

  /** Admits whoever has the code, and uses it up. Only the code for a first owner lasts longer than a day. */
  redeem(channelId: string, code: string, person: Person): boolean {
    const offeredSince = person.role === 'owner' ? 0 : Date.now() - INVITATION_MS
    const sql = 'DELETE FROM pairing_codes WHERE channel = ? AND code = ? AND offered_at > ?'
    const right = this.#db.run(sql, channelId, code, offeredSince) > 0
    if (right) this.set(channelId, person)
    return right
  }
}
