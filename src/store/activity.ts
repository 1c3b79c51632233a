import type { Chat } from '../chat/messages.js'
import type { Metrics, TurnTotals } from '../chat/reports.js'
import type { Database } from './database.js'

export interface RecentChat {
  chat: Chat
  conversation: number
  /** The start of its conversation's last message. */
  lastText: string | null
  at: number
  /** Its conversation's messages that have no answer yet. */
  unanswered: number
}

export interface StuckSend {
  id: number
  chat: Chat
  state: 'parked' | 'undeliverable'
  at: number
  text: string
  error: string | null
}

export interface Period extends TurnTotals {
  from: number
  failed: number
  slowestMs: number
}

const TOTALS =
  'count(*) AS turns, total(duration_ms) AS durationMs, total(tokens) AS tokens, total(cost_usd) AS costUsd'
const TURNS_SINCE = 'FROM replies WHERE prompt IS NOT NULL AND at >= ?1'

/** The gateway's work over all channels, for an operator to look at. */
export class Activity {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** Those with work come first. */
  recentChats(limit: number): RecentChat[] {
    return this.#db.rows(
      `SELECT chat, conversation, unanswered, coalesce((SELECT at FROM messages WHERE seq = last), touched_at) AS at,
         (SELECT substr(body ->> 'text', 1, 200) FROM messages
          WHERE conversation = recent.conversation AND visible ORDER BY seq DESC LIMIT 1) AS lastText
       FROM (SELECT chat, conversation, touched_at,
               (SELECT count(*) FROM inbox WHERE conversation = b.conversation) AS unanswered,
               (SELECT max(seq) FROM messages WHERE conversation = b.conversation) AS last
             FROM bindings b ORDER BY unanswered > 0 DESC, last DESC LIMIT ?) AS recent`,
      limit,
    )
  }

  stuckSends(limit: number): StuckSend[] {
    return this.#db.rows(
      `SELECT id, chat, state, at, coalesce(body ->> '$.file.name', substr(body ->> 'plain', 1, 200)) AS text,
         body ->> 'error' AS error
       FROM sends INDEXED BY sends_unsent WHERE state NOT IN ('sent', 'dropped') AND state != 'pending'
       ORDER BY id DESC LIMIT ?`,
      limit,
    )
  }

  /** Only the periods that had a turn. */
  periods(since: number, lengthMs: number): Period[] {
    return this.#db.rows(
      `SELECT ?1 + CAST((at - ?1) / ?2 AS INTEGER) * ?2 AS "from", ${TOTALS},
         total(outcome IN ('failed', 'cut')) AS failed, coalesce(max(duration_ms), 0) AS slowestMs
       ${TURNS_SINCE} GROUP BY 1`,
      since,
      lengthMs,
    )
  }

  turnsByOutcome(since: number): Metrics['turns'] {
    return this.#db.rows(`SELECT outcome, ${TOTALS} ${TURNS_SINCE} GROUP BY outcome`, since)
  }
}
