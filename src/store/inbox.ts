import { GatewayError } from '../base/errors.js'
import type { Chat, Command, NewMessage, Origin, Reply, ReplyBody, StoredMessage } from '../chat/messages.js'
import type { Language } from '../chat/phrases/index.js'
import type { TurnEvent } from '../chat/turn-events.js'
import type { Bindings, SessionRef } from './bindings.js'
import type { Database } from './database.js'
import type { Outbox, ReplyMark, TurnRecord } from './outbox.js'
import { type BodyRow, chatsOf, toMessage } from './rows.js'

export const MAX_WAITING = 10_000

export interface Arrival {
  message: NewMessage
  command: Command | undefined
  /** Absent when the message does not tell, and the chat keeps its language. */
  language: Language | undefined
}

export type Admission =
  | { duplicate: true; seq: number }
  | { duplicate: false; conversation: number; message: StoredMessage; started: boolean }

export interface Finish {
  conversation: number
  chat: Chat
  answer: Extract<ReplyBody, { kind: 'answer' }>
  /** Set when this ends a turn. The conversation's other chats then get a copy, marked `from`. */
  turn?: TurnRecord & { from: Origin }
  /** Moves the chat, with its waiting messages, to the conversation of a session or to a fresh one. */
  move?: { session?: SessionRef }
}

export interface Finished extends ReplyMark {
  /** Whether the conversation has more to do. */
  more: boolean
  movedTo?: number
  copies: (ReplyMark & { chat: Chat })[]
}

/** What a conversation finds when it starts. */
export interface Leftovers {
  /** The messages of a turn that was cut, and what it had produced. */
  started: StoredMessage[]
  prompt: number[]
  events: TurnEvent[]
  urgent: StoredMessage[]
  latestSeq: number
}

/**
 * Each conversation's queue. A message is `waiting`, then `started` before the agent sees it, and leaves in the
 * transaction that writes its answer. An `urgent` one is a command that does not wait for its turn.
 */
export class Inbox {
  readonly #db: Database
  readonly #bindings: Bindings
  readonly #outbox: Outbox

  constructor(db: Database, bindings: Bindings, outbox: Outbox) {
    this.#db = db
    this.#bindings = bindings
    this.#outbox = outbox
  }

  /** A prompt for a conversation that `isReady` is stored as started, so that one synced commit does for both. */
  add({ message, command, language }: Arrival, isReady: (conversation: number) => boolean): Admission {
    const { chat, key, fingerprint } = message
    const known =
      this.#db.value<number>('SELECT seq FROM messages WHERE chat = ? AND key = ?', chat, key) ??
      (fingerprint &&
        this.#db.value<number>('SELECT seq FROM fingerprints WHERE chat = ? AND fingerprint = ?', chat, fingerprint))
    if (known) return { duplicate: true, seq: known }

    const binding = this.#bindings.find(chat) ?? { conversation: this.#bindings.bind(chat), language: 'en' }
    const { conversation } = binding
    if (language && language !== binding.language) this.#bindings.setLanguage(chat, language)
    const ahead = this.depth(conversation)
    if (ahead >= MAX_WAITING && !command?.urgent) {
      throw new GatewayError('QUEUE_FULL', `${MAX_WAITING} messages are waiting already. Send /clear to drop them.`)
    }

    const spokeBefore = message.preamble && this.#db.value('SELECT 1 FROM messages WHERE chat = ?', chat)
    const body: Omit<StoredMessage, 'seq'> = {
      ...message,
      ...(spokeBefore ? { preamble: undefined } : {}),
      command,
      receivedAt: Date.now(),
      language: language ?? binding.language,
    }
    const seq = this.#db.insert(
      'INSERT INTO messages (chat, conversation, key, at, visible, body) VALUES (?, ?, ?, ?, ?, ?)',
      chat,
      conversation,
      key,
      body.receivedAt,
      Number(!message.silent),
      JSON.stringify(body),
    )
    if (fingerprint) this.#db.run('INSERT INTO fingerprints VALUES (?, ?, ?)', seq, chat, fingerprint)
    const started = !command && !message.pacing && ahead === 0 && isReady(conversation)
    const state = command?.urgent ? 'urgent' : started ? 'started' : 'waiting'
    this.#db.run('INSERT INTO inbox (conversation, seq, state) VALUES (?, ?, ?)', conversation, seq, state)
    return { duplicate: false, conversation, message: { ...body, seq }, started }
  }

  /** The head of the queue, which includes a running turn's messages. */
  queue(conversation: number, limit: number): StoredMessage[] {
    return this.#messagesIn(conversation, "state != 'urgent'", limit)
  }

  /** Also records the session, when it is new, as the agent must be found there again after a crash. */
  start(conversation: number, seqs: number[], prompt: number[], session?: SessionRef): void {
    const sql = "UPDATE inbox SET state = 'started', prompt = ? WHERE conversation = ? AND seq = ?"
    for (const seq of seqs) this.#db.run(sql, prompt.includes(seq) ? null : JSON.stringify(prompt), conversation, seq)
    if (session) this.#bindings.saveSession(conversation, session)
  }

  /** For messages that the agent has not been given after all. */
  putBack(conversation: number, seqs: number[]): void {
    const sql = "UPDATE inbox SET state = 'waiting', prompt = NULL WHERE conversation = ? AND seq = ?"
    for (const seq of seqs) this.#db.run(sql, conversation, seq)
  }

  /** The waiting messages of a channel whose files it has yet to fetch. */
  unfetched(channelId: string): StoredMessage[] {
    const sql = `SELECT seq, body FROM inbox CROSS JOIN messages USING (seq)
                 WHERE chat > ? AND chat < ? AND body ->> 'unfetched' IS NOT NULL ORDER BY seq`
    return this.#db.rows<BodyRow>(sql, ...chatsOf(channelId)).map(toMessage)
  }

  /** Returns the message's conversation. */
  addFiles(seq: number, fetched: Pick<NewMessage, 'files' | 'lostFiles'>): number | undefined {
    const sql = 'UPDATE messages SET body = json_patch(body, ?) WHERE seq = ? RETURNING conversation'
    return this.#db.column<number>(sql, JSON.stringify({ ...fetched, unfetched: null }), seq)[0]
  }

  /** Posts the heading of a scheduled run and marks that, so that a crash before its turn does not repeat it. */
  announce(conversation: number, { seq, chat }: Pick<StoredMessage, 'seq' | 'chat'>, heading: ReplyBody): Reply[] {
    this.#db.run(`UPDATE messages SET body = json_patch(body, '{"announced":true}') WHERE seq = ?`, seq)
    return this.#outbox.post(conversation, chat, heading)
  }

  checkpoint(conversation: number, events: TurnEvent[]): void {
    this.#db.run('INSERT INTO checkpoints VALUES (?, ?)', conversation, JSON.stringify(events))
  }

  finish({ conversation, chat, answer, turn, move }: Finish): Finished {
    for (const { seq } of answer.to)
      this.#db.run('DELETE FROM inbox WHERE conversation = ? AND seq = ?', conversation, seq)
    if (turn) this.#db.run('DELETE FROM checkpoints WHERE conversation = ?', conversation)
    const mark = this.#outbox.add(conversation, chat, answer, turn)
    const others = turn ? this.#bindings.chatsIn(conversation).filter((other) => other !== chat) : []
    const copies = others.map((other) => ({
      chat: other,
      ...this.#outbox.add(conversation, other, { ...answer, from: turn?.from }),
    }))
    const movedTo = move && this.#move(chat, conversation, this.#bindings.bind(chat, move.session))
    return { ...mark, movedTo, copies, more: !this.isEmpty(conversation) }
  }

  leftovers(conversation: number): Leftovers {
    const checkpoints = 'SELECT events FROM checkpoints WHERE conversation = ? ORDER BY rowid'
    const started = this.#messagesIn(conversation, "state = 'started'")
    const prompt = this.#db.value<string>(
      'SELECT prompt FROM inbox WHERE conversation = ? AND prompt IS NOT NULL',
      conversation,
    )
    return {
      started,
      prompt: prompt ? JSON.parse(prompt) : started.map(({ seq }) => seq),
      events: this.#db.column<string>(checkpoints, conversation).flatMap((events) => JSON.parse(events)),
      urgent: this.#messagesIn(conversation, "state = 'urgent'"),
      latestSeq: this.latestSeq(),
    }
  }

  latestSeq(): number {
    return this.#db.value('SELECT max(seq) FROM messages') ?? 0
  }

  depth(conversation: number): number {
    return this.#db.value('SELECT count(*) FROM inbox WHERE conversation = ?', conversation) ?? 0
  }

  /** How many messages stand before one in the queue; none if it has left. */
  ahead(conversation: number, seq: number): number {
    const sql = `SELECT count(*) FROM inbox WHERE conversation = ?1 AND seq < ?2 AND state != 'urgent'
                 AND EXISTS (SELECT 1 FROM inbox WHERE conversation = ?1 AND seq = ?2)`
    return this.#db.value(sql, conversation, seq) ?? 0
  }

  isEmpty(conversation: number): boolean {
    return !this.#db.value('SELECT 1 FROM inbox WHERE conversation = ?', conversation)
  }

  /** Whether the chat's conversation has nothing to do. */
  isIdle(chat: Chat): boolean {
    return this.isEmpty(this.#bindings.find(chat)?.conversation ?? 0)
  }

  /** The conversations that have anything to do, the one that has waited longest first. */
  busyConversations(): number[] {
    return this.#db.column('SELECT conversation FROM inbox GROUP BY conversation ORDER BY min(seq)')
  }

  #messagesIn(conversation: number, condition: string, limit = -1): StoredMessage[] {
    const sql = `SELECT seq, body FROM inbox JOIN messages USING (seq)
                 WHERE inbox.conversation = ? AND ${condition} ORDER BY inbox.seq LIMIT ?`
    return this.#db.rows<BodyRow>(sql, conversation, limit).map(toMessage)
  }

  #move(chat: Chat, from: number, to: number): number {
    const waiting = `SELECT seq FROM inbox JOIN messages USING (seq)
                     WHERE inbox.conversation = ?1 AND state = 'waiting' AND chat = ?2`
    this.#db.run(`UPDATE messages SET conversation = ?3 WHERE seq IN (${waiting})`, from, chat, to)
    this.#db.run(`UPDATE inbox SET conversation = ?3 WHERE conversation = ?1 AND seq IN (${waiting})`, from, chat, to)
    return to
  }
}

/** The answer as it was stored, and its copies. */
export const repliesOf = (
  { chat, answer, turn }: Omit<Finish, 'conversation'>,
  { seq, at, copies }: Finished,
): Reply[] => [{ ...answer, chat, seq, at }, ...copies.map((copy) => ({ ...answer, ...copy, from: turn?.from }))]
