import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite'
import { GatewayError } from '../base/errors.js'
import { explain } from './failures.js'
import { MIGRATIONS } from './migrations.js'

interface Job {
  work(): unknown
  synced: boolean
  resolve(result: never): void
  reject(error: unknown): void
}

/** The one connection, on the main thread: a native driver in a thread that is terminated can abort the process. */
export class Database {
  readonly #path: string
  readonly #connection: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()
  #jobs: Job[] = []
  #syncing: boolean | undefined

  /** Holds the file's lock until `close`, or until the process ends in any way. */
  static async open(path: string): Promise<Database> {
    const sqlite: typeof import('node:sqlite') =
      process.getBuiltinModule('node:sqlite') ?? (await import('@photostructure/sqlite'))
    let database: Database | undefined
    try {
      createPrivately(path)
      database = new Database(path, new sqlite.DatabaseSync(path))
      database.#migrate()
      return database
    } catch (error) {
      database?.close()
      throw explain(error, path)
    }
  }

  private constructor(path: string, connection: DatabaseSync) {
    this.#path = path
    this.#connection = connection
  }

  /**
   * Runs `work` atomically, in the order asked, and resolves after the commit, which all the work of one turn of the
   * event loop shares. Any commit outlives `kill -9`; a synced one also outlives a power cut.
   * Work may be run twice, so it must touch nothing but the database.
   */
  transact<Result>(work: () => Result, synced = true): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#jobs.push({ work, synced, resolve, reject }) === 1) setImmediate(() => this.flush())
    })
  }

  /** Commits the work that waits, without awaiting the end of this turn of the event loop. */
  flush(): void {
    const jobs = this.#jobs
    this.#jobs = []
    if (jobs.length > 0) this.#commit(jobs)
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#with(sql, (statement) => statement.run(...values)).changes)
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#with(sql, (statement) => statement.run(...values)).lastInsertRowid)
  }

  row<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#with(sql, (statement) => statement.get(...values)) as Row | undefined
  }

  rows<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#with(sql, (statement) => statement.all(...values)) as Row[]
  }

  /** The first column of the first row, with NULL as `undefined`. */
  value<Value>(sql: string, ...values: SQLInputValue[]): Value | undefined {
    return Object.values(this.row<Record<string, Value>>(sql, ...values) ?? {})[0] ?? undefined
  }

  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.rows<Record<string, Value>>(sql, ...values).map((row) => Object.values(row)[0] as Value)
  }

  close(): void {
    this.flush()
    try {
      // Node 20's driver does not really close while statements are alive, so the lock is given up by hand.
      this.#connection.exec('PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version')
    } catch {
      // A database that could not be opened has no lock to give up.
    }
    this.#connection.close()
  }

  #migrate(): void {
    const connection = this.#connection
    connection.exec('PRAGMA locking_mode = EXCLUSIVE')
    const version = this.value<number>('PRAGMA user_version') ?? 0
    if (version > MIGRATIONS.length) {
      throw new GatewayError('STORE_TOO_NEW', `${this.#path} was written by a newer tia-gateway. Upgrade to open it.`)
    }
    // A turn writes ten pages, each for one small row. This holds only for a new file.
    connection.exec('PRAGMA page_size = 2048')
    connection.exec('PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216; BEGIN IMMEDIATE')
    for (const migration of MIGRATIONS.slice(version)) connection.exec(migration)
    if (version < MIGRATIONS.length) connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`)
    connection.exec('COMMIT')
  }

  /** Damage shows only when its page is read, which may be outside any transaction. */
  #with<Result>(sql: string, use: (statement: StatementSync) => Result): Result {
    try {
      return use(this.#prepared(sql))
    } catch (error) {
      throw explain(error, this.#path)
    }
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#connection.prepare(sql)
      this.#statements.set(sql, statement)
    }
    return statement
  }

  #commit(jobs: Job[]): void {
    try {
      this.#setSyncing(jobs.some((job) => job.synced))
      this.run('BEGIN')
      const results = jobs.map((job) => job.work())
      this.run('COMMIT')
      for (const [index, job] of jobs.entries()) job.resolve(results[index] as never)
    } catch (error) {
      this.#rollBack()
      // Each is tried alone, so that one bad job fails no other.
      if (jobs.length > 1) for (const job of jobs) this.#commit([job])
      else jobs[0]?.reject(explain(error, this.#path))
    }
  }

  #setSyncing(syncing: boolean): void {
    if (syncing !== this.#syncing) this.#connection.exec(`PRAGMA synchronous = ${syncing ? 'FULL' : 'NORMAL'}`)
    this.#syncing = syncing
  }

  #rollBack(): void {
    try {
      this.run('ROLLBACK')
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
    }
  }
}

/** SQLite gives its side files the mode of the database. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  // Closing any handle of a file drops all of this process's locks on it, so an existing one is left unopened.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600))
}
