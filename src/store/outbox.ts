import type { Chat, Reply, ReplyBody } from '../chat/messages.js'
import type { Database } from './database.js'
import { type BodyRow, chatsOf, toReply } from './rows.js'

export type ReplyMark = Pick<Reply, 'seq' | 'at'>

/** What is kept of a turn, beside its answer. */
export interface TurnRecord {
  /** The messages that the agent was given. */
  prompt: number[]
  sender: string
  durationMs?: number
  tokens?: number
  costUsd?: number
}

/** Replies, from the moment they are written until their channel has delivered them. */
export class Outbox {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  add(conversation: number, chat: Chat, body: ReplyBody, turn?: TurnRecord): ReplyMark {
    const at = Date.now()
    // A copy for another chat of the conversation is no history of its own.
    const visible =
      body.kind === 'answer'
        ? !body.from && body.to.some(({ silent }) => !silent)
        : body.kind === 'unprompted' && !body.copy
    const seq = this.#db.insert(
      `INSERT INTO replies (chat, conversation, at, visible, outcome, prompt, sender, duration_ms, tokens, cost_usd, body)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      chat,
      conversation,
      at,
      Number(visible),
      body.kind === 'answer' ? body.outcome : null,
      turn ? JSON.stringify(turn.prompt) : null,
      turn?.sender ?? null,
      turn?.durationMs ?? null,
      turn?.tokens ?? null,
      turn?.costUsd ?? null,
      JSON.stringify({ ...body, chat, at }),
    )
    this.#db.run('INSERT INTO outbox VALUES (?, ?)', chat, seq)
    return { seq, at }
  }

  /** What the agent says by itself to one chat, the conversation's other chats get a copy of. Returns them all. */
  post(conversation: number, chat: Chat, body: ReplyBody): Reply[] {
    const add = (chat: Chat, body: ReplyBody): Reply => ({ ...body, ...this.add(conversation, chat, body), chat })
    const own = add(chat, body)
    if (body.kind !== 'unprompted') return [own]
    const others = this.#db.column<Chat>(
      'SELECT chat FROM bindings WHERE conversation = ? AND chat != ?',
      conversation,
      chat,
    )
    return [own, ...others.map((other) => add(other, { ...body, copy: true }))]
  }

  pending(chat: Chat): Reply[] {
    const sql = 'SELECT seq, body FROM outbox JOIN replies USING (seq) WHERE outbox.chat = ? ORDER BY seq'
    return this.#db.rows<BodyRow>(sql, chat).map(toReply)
  }

  /** For the chats that are in a conversation now. */
  pendingIn(conversation: number): Reply[] {
    const sql = `SELECT seq, body FROM bindings JOIN outbox USING (chat) JOIN replies USING (seq)
                 WHERE bindings.conversation = ? ORDER BY seq`
    return this.#db.rows<BodyRow>(sql, conversation).map(toReply)
  }

  chatsWithPending(channelId: string): Chat[] {
    return this.#db.column('SELECT DISTINCT chat FROM outbox WHERE chat > ? AND chat < ?', ...chatsOf(channelId))
  }

  markDelivered(chat: Chat, seq: number): void {
    this.#db.run('DELETE FROM outbox WHERE chat = ? AND seq = ?', chat, seq)
  }

  markAllDelivered(channelId: string, upTo: number): void {
    this.#db.run('DELETE FROM outbox WHERE chat > ? AND chat < ? AND seq <= ?', ...chatsOf(channelId), upTo)
  }

  latestSeq(): number {
    return this.#db.value('SELECT max(seq) FROM replies') ?? 0
  }

  depth(): number {
    return this.#db.value('SELECT count(*) FROM outbox') ?? 0
  }
}
