import { Activity } from './activity.js'
import { Bindings } from './bindings.js'
import { ChatList } from './chat-list.js'
import { Database } from './database.js'
import { type Dossier, dossierOf } from './dossier.js'
import { History } from './history.js'
import { Inbox } from './inbox.js'
import { Ledger } from './ledger.js'
import { LlmSessions } from './llm-sessions.js'
import { Outbox } from './outbox.js'
import { People } from './people.js'
import { ProcessMarks } from './process-marks.js'
import { Schedules } from './schedules.js'
import { Seats } from './seats.js'
import { Spending } from './spending.js'
import { Timeline } from './timeline.js'

export interface Tables {
  activity: Activity
  bindings: Bindings
  inbox: Inbox
  outbox: Outbox
  history: History
  timeline: Timeline
  chatList: ChatList
  ledger: Ledger
  llmSessions: LlmSessions
  people: People
  processes: ProcessMarks
  seats: Seats
  schedules: Schedules
  spending: Spending
}

/**
 * Writes that need not wait for the disk. If a power cut undoes one, a finished turn is reported as cut or a reply is
 * sent again; nothing is lost and nothing runs twice.
 */
const UNSYNCED = new Set(['inbox.checkpoint', 'outbox.post', 'ledger.add', 'ledger.update', 'llmSessions.write'])

/** A gateway's state. Actors are caches of it, and reach it through `call`. */
export class Store {
  /** To be written to only inside `transact`. */
  readonly tables: Tables
  readonly #db: Database
  readonly #listeners = new Map<string, () => void>()

  static async open(path: string): Promise<Store> {
    return new Store(await Database.open(path))
  }

  private constructor(db: Database) {
    const bindings = new Bindings(db)
    const outbox = new Outbox(db)
    const inbox = new Inbox(db, bindings, outbox)
    const history = new History(db)
    this.#db = db
    this.tables = {
      activity: new Activity(db),
      bindings,
      outbox,
      inbox,
      schedules: new Schedules(db, bindings, inbox),
      history,
      timeline: new Timeline(db),
      chatList: new ChatList(db, bindings),
      ledger: new Ledger(db, bindings, outbox),
      llmSessions: new LlmSessions(db),
      people: new People(db),
      seats: new Seats(db, bindings, history),
      spending: new Spending(db),
      processes: new ProcessMarks(db),
    }
  }

  transact<Result>(work: (tables: Tables) => Result, synced = true): Promise<Result> {
    return this.#db.transact(() => work(this.tables), synced)
  }

  /** Comes after all work that has been asked for, such as the last writes of the actor before. */
  dossierOf(conversation: number): Dossier {
    this.#db.flush()
    return dossierOf(this.tables, conversation)
  }

  readonly call = (table: keyof Tables, method: string, args: unknown[]): Promise<unknown> => {
    const name = `${table}.${method}`
    const done = this.transact(
      (tables) => Reflect.apply(Reflect.get(tables[table], method), tables[table], args),
      !UNSYNCED.has(name),
    )
    const listener = this.#listeners.get(name)
    return listener ? done.finally(listener) : done
  }

  /** Has `listener` told whenever that `call` has been carried out. */
  after(call: `${keyof Tables}.${string}`, listener: () => void): void {
    this.#listeners.set(call, listener)
  }

  close(): void {
    this.#db.close()
  }
}
