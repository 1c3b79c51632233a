import type { Chat, Sender } from '../chat/messages.js'
import { phrases } from '../chat/phrases/index.js'
import type { Bindings } from './bindings.js'
import type { Database } from './database.js'
import type { Inbox } from './inbox.js'

export const MAX_SCHEDULES_EACH = 20

export interface NewSchedule {
  /** A second schedule with this key is the same one, asked for again after a crash. */
  key: string
  chat: Chat
  creator: Sender
  prompt: string
  dueAt: number
  /** Without it, the schedule runs once. */
  cron?: string
}

export interface Schedule extends NewSchedule {
  id: number
}

export interface Run {
  /** The creator's, as it is now. */
  role: Sender['role']
  /** Absent after the last run. */
  nextAt: number | undefined
  /** It came due while the gateway was away, so a run that the store has as started is in fact over. */
  missed: boolean
}

/** Prompts that are to run later. */
export class Schedules {
  readonly #db: Database
  readonly #bindings: Bindings
  readonly #inbox: Inbox

  constructor(db: Database, bindings: Bindings, inbox: Inbox) {
    this.#db = db
    this.#bindings = bindings
    this.#inbox = inbox
  }

  /** Returns its id, unless its creator has too many. */
  add({ key, chat, dueAt, ...body }: NewSchedule): number | undefined {
    const [known] = this.#where('key = ?', key)
    if (known || !this.hasRoomFor(body.creator.id)) return known?.id
    const sql = 'INSERT INTO schedules (key, chat, due_at, body) VALUES (?, ?, ?, ?)'
    return this.#db.insert(sql, key, chat, dueAt, JSON.stringify(body))
  }

  hasRoomFor(senderId: string): boolean {
    return this.#where("body ->> '$.creator.id' = ?", senderId).length < MAX_SCHEDULES_EACH
  }

  remove(id: number): void {
    this.#db.run('DELETE FROM schedules WHERE id = ?', id)
  }

  of(chat: Chat): Schedule[] {
    return this.#where('chat = ?', chat)
  }

  dueBy(now: number): Schedule[] {
    return this.#where('due_at <= ?', now)
  }

  firstDueAfter(now: number): number | undefined {
    return this.#db.value('SELECT min(due_at) FROM schedules WHERE due_at > ?', now)
  }

  /**
   * Queues a run and moves its schedule on, as one transaction. Returns the conversation that has the run; none if the
   * schedule or its chat has been removed meanwhile, or if the run before is not over.
   */
  run(id: number, { role, nextAt, missed }: Run): number | undefined {
    const [schedule] = this.#where('id = ?', id)
    if (!schedule) return undefined
    const { chat, creator, prompt, dueAt } = schedule
    const binding = this.#bindings.find(chat)
    const sql = 'SELECT state FROM inbox WHERE seq = (SELECT last_run FROM schedules WHERE id = ?)'
    const before = this.#db.value<string>(sql, id)
    if (binding && nextAt) this.#db.run('UPDATE schedules SET due_at = ? WHERE id = ?', nextAt, id)
    else this.remove(id)
    if (!binding || before === 'waiting' || (before && !missed)) return undefined

    const key = `schedule ${schedule.key} ${dueAt}`
    // The heading marks it for the agent and in the history, and keeps the agent from seeing a command of its own.
    const text = `${phrases[binding.language].schedules.heading(id)}\n${prompt}`
    const message = { chat, id: `schedule-${id}-${dueAt}`, key, sender: { ...creator, role }, text, scheduledAt: dueAt }
    const admission = this.#inbox.add({ message, command: undefined, language: undefined }, () => false)
    if (admission.duplicate) return undefined
    this.#db.run('UPDATE schedules SET last_run = ? WHERE id = ?', admission.message.seq, id)
    return admission.conversation
  }

  #where(condition: string, value: string | number): Schedule[] {
    const sql = `SELECT id, key, chat, due_at AS dueAt, body FROM schedules WHERE ${condition} ORDER BY due_at, id`
    return this.#db.rows<{ body: string }>(sql, value).map(({ body, ...row }) => ({ ...row, ...JSON.parse(body) }))
  }
}
