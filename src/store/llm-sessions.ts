import type { Database } from './database.js'

interface Context {
  /** The position of the first entry that the model is still shown. */
  contextFrom: number
  contextTokens: number
}

interface Change extends Context {
  title?: string
  /** `entries` take the place of all from this position on. */
  from: number
  entries: string[]
}

const PRUNED_AT_ONCE = 10

/** The sessions of the built-in agent. What an entry says is that agent's business. */
export class LlmSessions {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  list(scope: string): { id: string; title: string | null; updatedAt: number }[] {
    const sql = 'SELECT id, title, updated_at AS updatedAt FROM llm_sessions WHERE scope = ? ORDER BY updated_at DESC'
    return this.#db.rows(sql, scope)
  }

  context(scope: string, id: string): Context | undefined {
    const sql = `SELECT context_from AS contextFrom, context_tokens AS contextTokens
                 FROM llm_sessions WHERE id = ? AND scope = ?`
    return this.#db.row(sql, id, scope)
  }

  entries(id: string, from: number): string[] {
    return this.#db.column(
      'SELECT body FROM llm_entries WHERE session = ? AND position >= ? ORDER BY position',
      id,
      from,
    )
  }

  /** Creates the session if it is new. It keeps its first title. */
  write(scope: string, id: string, { title, from, entries, contextFrom, contextTokens }: Change): void {
    const upsert = `INSERT INTO llm_sessions VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
                    SET title = coalesce(title, ?3), context_from = ?4, context_tokens = ?5, updated_at = ?6`
    this.#db.run(upsert, id, scope, title ?? null, contextFrom, contextTokens, Date.now())
    this.#db.run('DELETE FROM llm_entries WHERE session = ? AND position >= ?', id, from)
    for (const [index, body] of entries.entries())
      this.#db.run('INSERT INTO llm_entries VALUES (?, ?, ?)', id, from + index, body)
  }

  /** Removes some of the sessions that have not been used since `before`, and returns how many. */
  prune(before: number): number {
    const stale = `SELECT id FROM llm_sessions WHERE updated_at < ? LIMIT ${PRUNED_AT_ONCE}`
    return this.#db.run(`DELETE FROM llm_sessions WHERE id IN (${stale})`, before)
  }
}
