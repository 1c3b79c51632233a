import type { Database } from './database.js'

/** The marks of the agent processes that may be alive. */
export class ProcessMarks {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  add(mark: string): void {
    this.#db.run('INSERT INTO processes VALUES (?)', mark)
  }

  remove(mark: string): void {
    this.#db.run('DELETE FROM processes WHERE mark = ?', mark)
  }

  all(): string[] {
    return this.#db.column('SELECT mark FROM processes')
  }
}
