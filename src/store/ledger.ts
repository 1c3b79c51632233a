import { SECOND } from '../base/time.js'
import type { Chat, StoredMessage } from '../chat/messages.js'
import type { Bindings } from './bindings.js'
import type { Database } from './database.js'
import type { Outbox } from './outbox.js'
import { type BodyRow, chatsOf, toMessage } from './rows.js'

/** `parked` is tried again later; `undeliverable` only when the operator asks. */
export type SendState = 'pending' | 'parked' | 'undeliverable' | 'sent' | 'dropped'

export interface SendBody {
  key: string
  /** The sends that are parts of one thing share this, and are parked together. */
  batch: string
  /** A `progress` line gets one attempt, and is dropped if it has to wait. */
  kind: 'answer' | 'question' | 'notice' | 'progress'
  text: string
  plain: string
  /** Sent instead of any text. */
  file?: { path: string; name: string; mediaType: string; size: number }
  /** The platform has refused `text`. */
  usePlain?: boolean
  buttons?: { label: string; value: string }[]
  replaces?: string
  liveKey?: string
  /** How often it has been parked, and how often it has failed while others went through. */
  parkings?: number
  strikes?: number
  /** The last failure. */
  error?: string
}

export interface Send extends SendBody {
  id: number
  state: SendState
  messageId?: string | null
}

/** All that delivery to a chat starts from. */
export interface LedgerPage<Mark> {
  unsent: Send[]
  mark: Mark | undefined
  lastMessage: StoredMessage | undefined
  sentSinceThen: number
}

export interface Entry {
  sends: SendBody[]
  /** The reply that these deliver, which leaves the outbox. */
  reply?: number
  /** How far the running turn has been sent, with these; `null` once it is over. */
  mark?: object | null
}

/** A platform has asked for quiet in the chats that share a pace `key`. */
export interface Wait {
  key: string
  until: number
}

type SendRow = Pick<Send, 'id' | 'state' | 'messageId'> & { body: string }

/** Platforms stamp messages in whole seconds, and our note of a send comes a moment after the send. */
const STAMP_SLACK_MS = 2 * SECOND

const COLUMNS = 'id, state, message_id AS messageId, body'
const UNSENT = "state NOT IN ('sent', 'dropped')"
const toSend = ({ body, ...row }: SendRow): Send => ({ ...JSON.parse(body), ...row })

/** What has been sent to messaging platforms, and what has yet to be. */
export class Ledger {
  readonly #db: Database
  readonly #bindings: Bindings
  readonly #outbox: Outbox

  constructor(db: Database, bindings: Bindings, outbox: Outbox) {
    this.#db = db
    this.#bindings = bindings
    this.#outbox = outbox
  }

  /** Returns the ids of the sends. */
  add(chat: Chat, { sends, reply, mark }: Entry): number[] {
    if (reply) this.#outbox.markDelivered(chat, reply)
    if (mark) this.#db.run('INSERT OR REPLACE INTO turn_marks VALUES (?, ?)', chat, JSON.stringify(mark))
    if (mark === null) this.#db.run('DELETE FROM turn_marks WHERE chat = ?', chat)
    const sql = "INSERT INTO sends (chat, reply, state, at, body) VALUES (?, ?, 'pending', ?, ?)"
    return sends.map((send) => this.#db.insert(sql, chat, reply ?? null, Date.now(), JSON.stringify(send)))
  }

  update(sends: Send[]): void {
    for (const { id, state, messageId, ...body } of sends) {
      const sql = 'UPDATE sends SET state = ?, at = ?, message_id = ?, body = ? WHERE id = ?'
      this.#db.run(sql, state, Date.now(), messageId ?? null, JSON.stringify(body), id)
    }
  }

  pageOf(chat: Chat): LedgerPage<unknown> {
    const last = this.#db.row<BodyRow>(
      // A press, or a prompt from the operator, is not the user's writing.
      `SELECT seq, body FROM messages WHERE seq IN (SELECT seq FROM messages WHERE chat = ? ORDER BY seq DESC LIMIT 1000)
       AND body ->> 'sentAt' IS NOT NULL ORDER BY seq DESC LIMIT 1`,
      chat,
    )
    const lastMessage = last && toMessage(last)
    const mark = this.#db.value<string>('SELECT body FROM turn_marks WHERE chat = ?', chat)
    const sentSince = "SELECT count(*) FROM sends WHERE chat = ? AND at >= ? AND state = 'sent'"
    return {
      unsent: this.#db
        .rows<SendRow>(
          `SELECT ${COLUMNS} FROM sends WHERE chat = ? AND ${UNSENT} AND state != 'undeliverable' ORDER BY id`,
          chat,
        )
        .map(toSend),
      mark: mark && JSON.parse(mark),
      lastMessage,
      sentSinceThen: this.#db.value(sentSince, chat, lastMessage?.receivedAt ?? 0) ?? 0,
    }
  }

  /** Gives the chat's undeliverable sends a fresh start, and returns them. */
  revive(chat: Chat): Send[] {
    const sql = `SELECT ${COLUMNS} FROM sends WHERE chat = ? AND ${UNSENT} AND state = 'undeliverable' ORDER BY id`
    const sends = this.#db
      .rows<SendRow>(sql, chat)
      .map((row): Send => ({ ...toSend(row), state: 'pending', strikes: 0 }))
    this.update(sends)
    return sends
  }

  chatsWithUnsent(channelId: string): Chat[] {
    return this.#db.column(
      `SELECT DISTINCT chat FROM sends WHERE chat > ? AND chat < ? AND ${UNSENT}`,
      ...chatsOf(channelId),
    )
  }

  /** The last part of a batch, which is the one with a question's buttons. */
  lastOf(chat: Chat, batch: string): Send | undefined {
    const sql = `SELECT ${COLUMNS} FROM sends WHERE chat = ? AND body ->> 'batch' = ? ORDER BY at DESC, id DESC`
    const row = this.#db.row<SendRow>(sql, chat, batch)
    return row && toSend(row)
  }

  /** When a batch was last sent to a chat of the conversation or, where it still waits, moved up. */
  lastAdvance(conversation: number, batch: string): number {
    const sql = "SELECT max(at) FROM sends WHERE chat = ? AND id <= ? AND state = 'sent'"
    const chats = this.#bindings.chatsIn(conversation)
    return Math.max(
      0,
      ...chats.map((chat) => this.#db.value<number>(sql, chat, this.lastOf(chat, batch)?.id ?? 0) ?? 0),
    )
  }

  /** Whether a batch had surely not been sent at a time of the platform's clock. */
  wasUnsentAt(chat: Chat, batch: string, platformTime: number): boolean {
    // Our clock is ahead by no more than the quickest message has seemed to take.
    const aheadMs = this.#db.value<number>(
      `SELECT min(at - (body ->> 'sentAt')) FROM messages
       WHERE seq IN (SELECT seq FROM messages WHERE chat = ? ORDER BY seq DESC LIMIT 20)`,
      chat,
    )
    const last = this.lastOf(chat, batch)
    const sentAt = last?.state === 'sent' && this.#db.value<number>('SELECT at FROM sends WHERE id = ?', last.id)
    return platformTime + Math.max(0, aheadMs ?? 0) + STAMP_SLACK_MS < (sentAt || Date.now())
  }

  addWait(channelId: string, { key, until }: Wait): void {
    this.#db.run('DELETE FROM waits WHERE until < ?', Date.now())
    this.#db.run('INSERT OR REPLACE INTO waits VALUES (?, ?, ?)', channelId, key, until)
  }

  waitsOn(channelId: string): Wait[] {
    return this.#db.rows('SELECT key, until FROM waits WHERE channel = ?', channelId)
  }

  /** The text of a message of the chat, a user's or ours, by its platform's id. */
  recall(chat: Chat, messageId: string): string | undefined {
    return (
      this.#db.value("SELECT body ->> 'text' FROM messages WHERE chat = ? AND key = ?", chat, messageId) ??
      this.#db.value(
        "SELECT body ->> 'plain' FROM sends WHERE chat = ? AND message_id = ? ORDER BY at DESC",
        chat,
        messageId,
      )
    )
  }

  depth(): number {
    return this.#db.value(`SELECT count(*) FROM sends WHERE ${UNSENT}`) ?? 0
  }
}
