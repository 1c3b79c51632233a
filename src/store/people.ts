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

  /** The channel's one-time code. It changes once it is used, is wanted for the other role, or as an invitation lapses. */
  offerCode(channelId: string, role: 'owner' | 'member'): string {
    const fresh = Array.from({ length: CODE_LENGTH }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join('')
    const sql = `INSERT INTO pairing_codes VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
                 SET code = iif(role = ?3 AND (role = 'owner' OR offered_at > ?4 - ${INVITATION_MS}), code, ?2), role = ?3, offered_at = ?4
                 RETURNING code`
    return this.#db.column<string>(sql, channelId, fresh, role, Date.now())[0] as string
  }

  /** Uses the code up, and returns the role that it gave. A code for the first owner is an invitation once there is one. */
  redeem(
    channelId: string,
    code: string,
    person: Omit<Person, 'role'>,
    hasOwner: boolean,
  ): 'owner' | 'member' | undefined {
    const sql = `DELETE FROM pairing_codes WHERE channel = ? AND code = ? AND (offered_at > ? OR (role = 'owner' AND NOT ?))
                 RETURNING role`
    const [offered] = this.#db.column<'owner' | 'member'>(
      sql,
      channelId,
      code,
      Date.now() - INVITATION_MS,
      Number(hasOwner),
    )
    const role = offered && (hasOwner ? 'member' : offered)
    if (role) this.set(channelId, { ...person, role })
    return role
  }
}
