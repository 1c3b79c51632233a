import type { Answer, Chat, ChatOutput, Reply } from '../../../chat/messages.js'
import { Transcript } from '../../../chat/transcript.js'
import type { Question, TurnEvent } from '../../../chat/turn-events.js'
import type { ChannelContext } from '../../contract.js'
import { KEEP_ALIVE_MS, type UiStream } from './ui-stream.js'

const STOPPING = 'The gateway is stopping. Your message is stored, and its answer will be in the history of this chat.'

interface RunningTurn {
  id: number
  transcript: Transcript
}

/** An open response, and the message or the turn that it is for. */
export interface Reader {
  readonly stream: UiStream
  seq: number
}

/** Leads each chat's output to the responses that wait for it. A turn runs the same with any number of them, or none. */
export class Streams {
  readonly #context: ChannelContext
  readonly #turns = new Map<Chat, RunningTurn>()
  readonly #readers = new Map<Chat, Set<Reader>>()

  constructor(context: ChannelContext) {
    this.#context = context
    setInterval(() => {
      for (const { stream } of this.#everyReader()) stream.keepAlive()
    }, KEEP_ALIVE_MS).unref()
  }

  runningTurn(chat: Chat): number | undefined {
    return this.#turns.get(chat)?.id
  }

  openQuestion(chat: Chat): Question | undefined {
    return this.#turns.get(chat)?.transcript.openQuestion
  }

  hasReader(chat: Chat): boolean {
    return this.#readers.has(chat)
  }

  /** Replays what the message's turn has produced, if that is running. */
  add(chat: Chat, reader: Reader): void {
    this.#readers.set(chat, (this.#readers.get(chat) ?? new Set()).add(reader))
    const turn = this.#turns.get(chat)
    if (turn?.id === reader.seq) reader.stream.show(turn.transcript.events, turn.transcript)
  }

  /** Says whether it was still there. */
  remove(chat: Chat, reader: Reader): boolean {
    const readers = this.#readers.get(chat)
    const removed = readers?.delete(reader) ?? false
    if (readers?.size === 0) this.#readers.delete(chat)
    return removed
  }

  /** For a message that was posted again: gives it the stored answer, if there is one by now. */
  async lookBack(chat: Chat, reader: Reader): Promise<void> {
    const answer = await this.#context.store.history.answerTo(chat, reader.seq)
    if (answer?.kind === 'answer' && this.runningTurn(chat) !== reader.seq && this.remove(chat, reader)) {
      replay(reader.stream, answer, answer.events)
    }
  }

  show(output: ChatOutput): void {
    switch (output.type) {
      case 'turn-started':
        return void this.#turns.set(output.chat, { id: output.turn, transcript: new Transcript() })
      case 'events':
        return this.#onEvents(output.chat, output.events)
      case 'reply':
        return this.#onReply(output.reply)
    }
  }

  stop(): void {
    for (const { stream } of this.#everyReader()) stream.finish({ outcome: 'failed', note: STOPPING })
  }

  #everyReader(): Reader[] {
    return [...this.#readers.values()].flatMap((readers) => [...readers])
  }

  #onEvents(chat: Chat, events: TurnEvent[]): void {
    const turn = this.#turns.get(chat)
    if (!turn) return
    for (const event of events) turn.transcript.add(event)
    for (const reader of this.#readers.get(chat) ?? []) {
      if (reader.seq === turn.id) {
        reader.stream.show(events, turn.transcript)
        continue
      }
      const answered = events.find((event) => event.type === 'answered' && event.by === reader.seq)
      if (answered?.type === 'answered') this.#continue(reader, turn, answered.questionId)
    }
  }

  /** The response to a message that answered a question carries the rest of the turn. */
  #continue(reader: Reader, turn: RunningTurn, questionId: string): boolean {
    const rest = eventsAfter(questionId, turn.transcript.events)
    if (!rest) return false
    reader.seq = turn.id
    reader.stream.show(rest, turn.transcript)
    return true
  }

  #onReply(reply: Reply): void {
    if (reply.kind === 'unprompted') {
      for (const { seq, stream } of this.#readers.get(reply.chat) ?? [])
        if (seq === reply.during) stream.interim(reply.events)
      return
    }
    const { chat, to } = reply
    const readers = [...(this.#readers.get(chat) ?? [])].filter(({ seq }) => !to || to.some((one) => one.seq === seq))
    if (reply.kind === 'notice') {
      for (const { stream } of readers) stream.notice(reply.note)
      return
    }

    const wasRunning = reply.to[0]?.seq === this.runningTurn(chat) && this.#turns.delete(chat)
    for (const reader of readers) {
      if (wasRunning) reader.stream.finish(reply)
      else if (reader.stream.approval) void this.#afterLateApproval(reader, reply, reader.stream.approval.questionId)
      else replay(reader.stream, reply, reply.events)
    }
  }

  /** The question was settled some other way, but this client has yet to see what came of it. */
  async #afterLateApproval(reader: Reader, refusal: Answer, questionId: string): Promise<void> {
    const turn = this.#turns.get(refusal.chat)
    if (turn && this.#continue(reader, turn, questionId)) return
    const answer = await this.#context.store.history.answerThatAsked(refusal.chat, questionId).catch(() => undefined)
    if (answer?.kind === 'answer') replay(reader.stream, answer, eventsAfter(questionId, answer.events) ?? [])
    else reader.stream.finish(refusal)
  }
}

function eventsAfter(questionId: string, events: TurnEvent[]): TurnEvent[] | undefined {
  const index = events.findIndex((event) => event.type === 'question' && event.question.id === questionId)
  return index < 0 ? undefined : events.slice(index + 1)
}

function replay(stream: UiStream, answer: Answer, events: TurnEvent[]): void {
  // A turn that was cut may end in a question that nobody can answer any more.
  stream.show(events, new Transcript(answer.events.filter(({ type }) => type === 'tool')))
  stream.finish(answer)
}
