import { randomBytes, randomUUID } from 'node:crypto'
import { type Deferred, deferred } from '../../base/promises.js'
import { SILENT, type TerminalFrame } from '../../channels/websocket/terminal-frames.js'
import {
  type Answer,
  type Chat,
  chatOf,
  localIdOf,
  type NamedAnswer,
  type NewMessage,
  type Origin,
  type Reply,
  TERMINAL,
} from '../../chat/messages.js'
import type { AgentOutput, Question, TurnEvent } from '../../chat/turn-events.js'
import type { Seating, SeatRequest } from '../../supervisor/terminals.js'
import { type Ask, storeOf } from '../running.js'
import { Line } from './line.js'
import { TurnProgress } from './turn-progress.js'

const silentId = (): string => `${SILENT}${randomUUID()}`

export type Ending = Pick<Answer, 'outcome' | 'note'>

/** A file as the WebSocket channel takes it. */
export interface Attachment {
  url: string
  mediaType: string
  filename?: string
}

/** What a client shows. It is told everything once, however often the gateway restarts. */
export interface Viewer {
  /** Another chat's turn begins. */
  prompt(from: Origin): void
  output(output: AgentOutput): void
  question(question: Question): void
  /** Without a verdict, its turn has ended. */
  questionClosed(verdict?: string): void
  /** A turn, a command or a message that the agent sent by itself is over. */
  end(ending: Ending, own: boolean): void
  notice(text: string): void
}

interface Sent extends Deferred<Ending> {
  frame: object
  accepted: boolean
}

/** The gateway would answer a larger one by closing the socket, again after each reconnect. */
const MAX_MESSAGE_BYTES = 99 * 2 ** 20

/** A client's place in a conversation: a chat of its own on the terminal channel. */
export class Seat {
  readonly chat: Chat
  /** As it was when the seat was taken. */
  readonly seating: Seating
  question: Question | undefined
  readonly #ask: Ask
  readonly #line: Line
  /** The messages that have not ended yet, by id. */
  readonly #sent = new Map<string, Sent>()
  readonly #seenReplies = new Set<number>()
  #conversation: number
  #viewer!: Viewer
  #running: { progress: TurnProgress; own: boolean; thoughts: boolean } | undefined
  #state: 'new' | 'ready' | 'lost' = 'new'

  /** `kind` names it to the other chats. */
  static async take(ask: Ask, kind: string, request: Omit<SeatRequest, 'seat'>): Promise<Seat> {
    const seat = chatOf(TERMINAL, `${kind}-${randomBytes(4).toString('hex')}`)
    return new Seat(ask, seat, await ask('takeSeat', { ...request, seat }))
  }

  private constructor(ask: Ask, chat: Chat, seating: Seating) {
    this.chat = chat
    this.seating = seating
    this.#ask = ask
    this.#conversation = seating.conversation
    this.#line = new Line(localIdOf(chat), {
      redial: () => this.#redial(),
      onFrame: (frame) => this.#onFrame(frame),
      onLost: () => this.#onLost(),
    })
  }

  get isBusy(): boolean {
    return Boolean(this.#running) || this.awaitsAnswer
  }

  get awaitsAnswer(): boolean {
    return [...this.#sent.keys()].some((id) => !id.startsWith(SILENT))
  }

  get runsOwnTurn(): boolean {
    return this.#running?.own ?? false
  }

  get isConnected(): boolean {
    return this.#state === 'ready'
  }

  watch(viewer: Viewer): void {
    this.#viewer = viewer
    void this.#line.run(this.seating.socket)
  }

  /** Resolves when the message has ended, after the viewer has been told so. It is never taken for an answer. */
  say(text: string, files: Attachment[] = []): Promise<Ending> {
    return this.#send(randomUUID(), { text, files })
  }

  /** A command whose answer the viewer is not shown. */
  command(text: string): Promise<Ending> {
    return this.#send(silentId(), { text })
  }

  /** It names the question, so that it cannot be taken for a prompt, or for the answer to the next one. */
  async answer({ text, ...answers }: NamedAnswer): Promise<Ending> {
    const ending = await this.#send(silentId(), { text: text ?? '/approve', answers })
    if (ending.outcome !== 'completed' && ending.note) this.#viewer.notice(ending.note)
    return ending
  }

  /** Drops our own prompts if they wait behind another chat's turn, and else stops the turn. */
  async cancel(): Promise<void> {
    if (this.awaitsAnswer && !this.runsOwnTurn) {
      await this.command('/clear')
      if (!this.awaitsAnswer) return
    }
    await this.command('/cancel')
  }

  /** A turn that is running goes on. If the gateway is away, it removes the seat later by itself. */
  async leave(): Promise<void> {
    this.#line.close()
    this.#closeQuestion()
    for (const { resolve } of this.#sent.values()) resolve({ outcome: 'cancelled' })
    await this.#ask('leaveSeat', this.chat).catch(() => {})
  }

  #send(id: string, content: Pick<NewMessage, 'text' | 'answers'> & { files?: Attachment[] }): Promise<Ending> {
    const sent = { ...deferred<Ending>(), frame: { type: 'message', id, ...content }, accepted: false }
    this.#sent.set(id, sent)
    if (Buffer.byteLength(JSON.stringify(sent.frame)) > MAX_MESSAGE_BYTES)
      this.#fail(id, 'That message is too large to send. Name the file by its path instead.')
    else if (this.isConnected) this.#line.send(sent.frame)
    return sent.promise
  }

  async #redial(): Promise<string> {
    const { socket, past } = await this.#ask('takeSeat', { seat: this.chat, target: this.#conversation, turns: 0 })
    if (past) {
      const note = 'This client was away for too long to catch up. Open the conversation again to see what it missed.'
      this.#endTurn()
      this.#viewer.notice(note)
      for (const [id, { accepted }] of this.#sent) if (accepted) this.#fail(id, 'Its answer is in the history.')
    }
    return socket
  }

  #onLost(): void {
    if (this.#state === 'lost') return
    this.#state = 'lost'
    this.#viewer.notice('The gateway is away. Waiting for it to come back.')
  }

  #onFrame(frame: TerminalFrame): void {
    switch (frame.type) {
      case 'ready': {
        const wasLost = this.#state === 'lost'
        this.#state = 'ready'
        if (wasLost) this.#viewer.notice('Connected again.')
        // The gateway knows an id that it has stored, and does not run it again.
        for (const sent of this.#sent.values()) if (!sent.accepted) this.#line.send(sent.frame)
        return
      }
      case 'accepted':
        return void Object.assign(this.#sent.get(frame.id) ?? {}, { accepted: true })
      case 'error':
        return this.#fail(frame.replyTo ?? '', frame.message)
      case 'turn-started':
        return this.#begin(frame.turn, frame.from, frame.show.thoughts)
      case 'events':
        return this.#onEvents(frame.events)
      case 'reply':
        return this.#onReply(frame.reply)
    }
  }

  #begin(turn: number, from: Origin | undefined, thoughts: boolean): void {
    if (this.#running?.progress.turn === turn) return this.#running.progress.rewind()
    this.#running = { progress: new TurnProgress(turn), own: !from, thoughts }
    if (from) this.#viewer.prompt(from)
  }

  #onEvents(told: TurnEvent[]): void {
    const events = this.#running?.progress.news(told) ?? []
    const settled = new Set(events.map((event) => event.type === 'answered' && event.questionId))
    for (const event of events) {
      if (event.type === 'answered') {
        if (event.questionId === this.question?.id) this.#closeQuestion(event.verdict)
      } else if (event.type === 'question') {
        if (!settled.has(event.question.id) && event.question.id !== this.question?.id) this.#pose(event.question)
      } else if (event.type !== 'thought' || this.#running?.thoughts) this.#viewer.output(event)
    }
  }

  #pose(question: Question): void {
    this.question = question
    this.#viewer.question(question)
  }

  #closeQuestion(verdict?: string): void {
    if (!this.question) return
    this.question = undefined
    this.#viewer.questionClosed(verdict)
  }

  #onReply(reply: Reply): void {
    // A crash can come between a delivery and its record.
    if (this.#seenReplies.has(reply.seq)) return
    this.#seenReplies.add(reply.seq)
    if (reply.kind === 'notice') return this.#viewer.notice(reply.note)
    if (reply.kind === 'answer') return this.#onAnswer(reply)
    showOutput(this.#viewer, reply.events)
    this.#viewer.end({ outcome: 'completed' }, false)
  }

  #onAnswer({ to, from, events, outcome, note }: Answer): void {
    const turn = to[0]?.seq ?? 0
    const ofRunning = this.#running?.progress.turn === turn
    if (ofRunning) {
      this.#running?.progress.rewind()
      this.#onEvents(events.filter(({ type }) => type !== 'question'))
      this.#endTurn()
    } else {
      if (from) this.#viewer.prompt(from)
      showOutput(this.#viewer, events)
      if (!from) void this.#followMove()
    }
    if (from) this.#viewer.end({ outcome, note }, false)
    else for (const { id } of to) this.#settle(id, { outcome, note })
  }

  #endTurn(): void {
    this.#closeQuestion()
    this.#running = undefined
  }

  #fail(id: string, note: string): void {
    this.#settle(id, { outcome: 'failed', note })
  }

  #settle(id: string, ending: Ending): void {
    const sent = this.#sent.get(id)
    this.#sent.delete(id)
    if (!id.startsWith(SILENT)) this.#viewer.end(ending, Boolean(sent))
    sent?.resolve(ending)
  }

  /** After `/new` or `/attach`, that is where a seat that was removed must be taken again. */
  async #followMove(): Promise<void> {
    const { bindings } = storeOf(this.#ask)
    const binding = await bindings.find(this.chat).catch(() => undefined)
    this.#conversation = binding?.conversation ?? this.#conversation
  }
}

/** For a turn that is over, whose questions and thoughts no longer matter. */
export function showOutput(viewer: Viewer, events: TurnEvent[]): void {
  for (const event of events)
    if (event.type !== 'question' && event.type !== 'answered' && event.type !== 'thought') viewer.output(event)
}
