import type { Chat } from '../chat/messages.js'
import type { Database } from './database.js'

export interface Spent {
  tokens: number
  costUsd: number
}

const SUMS = 'total(tokens) AS tokens, total(cost_usd) AS costUsd'

/** What turns have used, as far as their agents reported it. */
export class Spending {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  bySender(senderId: string, since: number): Spent {
    const sql = `SELECT ${SUMS} FROM replies WHERE sender = ? AND at >= ? AND (tokens > 0 OR cost_usd > 0)`
    return this.#db.row(sql, senderId, since) as Spent
  }

  /** Since the chat came into the conversation. */
  inChat(chat: Chat, conversation: number): Spent & { turns: number } {
    const sql = `SELECT count(prompt) AS turns, ${SUMS} FROM replies WHERE chat = ? AND visible = 1 AND conversation = ?`
    return this.#db.row(sql, chat, conversation) as Spent & { turns: number }
  }
}
