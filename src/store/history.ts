import { DAY } from '../base/time.js'
import type { Chat, Reply, StoredMessage } from '../chat/messages.js'
import type { Outcome, PastEntry } from '../chat/turn-events.js'
import type { Database } from './database.js'
import { type BodyRow, toMessage, toReply } from './rows.js'

export interface ChatHistory {
  prologue: PastEntry[]
  messages: StoredMessage[]
  replies: Reply[]
  /** The `seq` of each message that is running or waiting. */
  unanswered: number[]
}

/** How many turns back, and how long after it, one that failed is still what `/retry` means. */
const RETRY_REACH = { replies: 100, ms: DAY }
const PRUNED_AT_ONCE = 500

/** What has been said. */
export class History {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** What the chat has said and been told, together with the rest of the conversation that it is in now. */
  of(chat: Chat, conversation: number): ChatHistory {
    const said = 'SELECT seq, body FROM messages WHERE (chat = ?1 OR conversation = ?2) AND visible ORDER BY seq'
    const told = `SELECT seq, body FROM replies
                  WHERE chat IN (SELECT ?1 UNION SELECT chat FROM messages WHERE conversation = ?2)
                  AND visible = 1 AND (chat = ?1 OR conversation = ?2) ORDER BY seq`
    return {
      prologue: this.prologueOf(conversation),
      messages: this.#db.rows<BodyRow>(said, chat, conversation).map(toMessage),
      replies: this.#db.rows<BodyRow>(told, chat, conversation).map(toReply),
      unanswered: this.#db.column('SELECT seq FROM inbox WHERE conversation = ?', conversation),
    }
  }

  prologueOf(conversation: number): PastEntry[] {
    return JSON.parse(this.#db.value('SELECT prologue FROM conversations WHERE id = ?', conversation) ?? '[]')
  }

  /** Whether all that the conversation holds was said elsewhere, and has not been fetched from the agent yet. */
  lacksPrologue(conversation: number): boolean {
    return Boolean(
      this.#db.value(
        `SELECT 1 FROM conversations WHERE id = ?1 AND prologue IS NULL
         AND EXISTS (SELECT 1 FROM agent_sessions WHERE conversation = ?1)
         AND NOT EXISTS (SELECT 1 FROM messages WHERE conversation = ?1)`,
        conversation,
      ),
    )
  }

  savePrologue(conversation: number, entries: PastEntry[]): void {
    this.#db.run('UPDATE conversations SET prologue = ? WHERE id = ?', JSON.stringify(entries), conversation)
  }

  /** The answer that ended a message, if it has ended. */
  answerTo(chat: Chat, message: number): Reply | undefined {
    const row = this.#db.row<BodyRow>(
      `SELECT seq, body FROM replies WHERE chat = ?1 AND outcome IS NOT NULL
       AND at >= (SELECT at FROM messages WHERE seq = ?2)
       AND EXISTS (SELECT 1 FROM json_each(body, '$.to') WHERE value ->> 'seq' = ?2)`,
      chat,
      message,
    )
    return row && toReply(row)
  }

  /** The answer of the turn that asked a question, if that was one of the chat's last few. */
  answerThatAsked(chat: Chat, questionId: string): Reply | undefined {
    const sql = `SELECT seq, body FROM (SELECT seq, body FROM replies WHERE chat = ? AND visible = 1 ORDER BY seq DESC LIMIT 20)
                 WHERE EXISTS (SELECT 1 FROM json_each(body, '$.events') WHERE value ->> '$.question.id' = ?)`
    const row = this.#db.row<BodyRow>(sql, chat, questionId)
    return row && toReply(row)
  }

  /** The prompt of the conversation's latest turn that was cut or failed and has not been run since, or else of its last. */
  promptToRetry(conversation: number): StoredMessage[] {
    const turns = this.#db
      .rows<{ prompt: string | null; outcome: Outcome; at: number }>(
        `SELECT prompt, outcome, at FROM replies WHERE chat IN (SELECT chat FROM messages WHERE conversation = ?1)
         AND visible = 1 AND conversation = ?1 ORDER BY seq DESC LIMIT ?2`,
        conversation,
        RETRY_REACH.replies,
      )
      .filter((turn) => turn.prompt)
    const seqsIn = (prompt: string | null | undefined): number[] => JSON.parse(prompt ?? '[]')
    // A prompt is known by its first message, as others may have joined a later run of it.
    const unfinished = turns.find(
      ({ prompt, outcome, at }, index) =>
        (outcome === 'cut' || outcome === 'failed') &&
        Date.now() - at < RETRY_REACH.ms &&
        turns.findIndex((later) => seqsIn(later.prompt)[0] === seqsIn(prompt)[0]) === index,
    )
    return this.messages(seqsIn((unfinished ?? turns[0])?.prompt))
  }

  messages(seqs: number[]): StoredMessage[] {
    const sql = 'SELECT seq, body FROM messages WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq'
    return this.#db.rows<BodyRow>(sql, JSON.stringify(seqs)).map(toMessage)
  }

  /**
   * Removes the prologues that are older than `before`, and returns how many. Their entries have no times, but they
   * precede their conversation's first message, so this must come before `prune`. Without an expired message, one is
   * as old as the last news of its chats and sessions.
   */
  prunePrologues(before: number): number {
    return this.#db.run(
      `UPDATE conversations SET prologue = NULL WHERE prologue IS NOT NULL AND (
         (SELECT at FROM messages WHERE conversation = id ORDER BY seq LIMIT 1) < ?1
         OR NOT EXISTS (SELECT 1 FROM bindings WHERE conversation = id AND touched_at >= ?1
                        UNION ALL SELECT 1 FROM agent_sessions WHERE conversation = id AND used_at >= ?1))`,
      before,
    )
  }

  /**
   * Removes some of what is finished and older than `before`, and returns how many rows that was.
   * The newest row of each table stays, so that no `seq` is ever given twice.
   */
  prune(before: number): number {
    const from = (table: string, unfinished: string): number =>
      this.#db.run(
        `DELETE FROM ${table} WHERE at < ? AND seq IN (
           SELECT seq FROM ${table} WHERE seq < (SELECT max(seq) FROM ${table})
           AND seq NOT IN (SELECT seq FROM ${unfinished}) ORDER BY seq LIMIT ${PRUNED_AT_ONCE})`,
        before,
      )
    // A chat that never comes back would gather notices, and copies of other chats' answers, for ever.
    this.#db.run(
      'DELETE FROM outbox WHERE EXISTS (SELECT 1 FROM replies WHERE seq = outbox.seq AND NOT visible AND at < ?)',
      before,
    )
    const sends = this.#db.run(
      `DELETE FROM sends WHERE at < ? AND id IN (
         SELECT id FROM sends WHERE state NOT IN ('pending', 'parked') ORDER BY id LIMIT ${PRUNED_AT_ONCE})`,
      before,
    )
    return from('messages', 'inbox') + from('replies', 'outbox') + sends
  }
}
