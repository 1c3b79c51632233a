import { randomBytes } from 'node:crypto'
import { excerpt } from '../base/text.js'
import type { Chat, Sender, StoredMessage } from '../chat/messages.js'
import type { Phrases } from '../chat/phrases/index.js'
import { type Answered, optionNumbered, type Question, type TurnEvent } from '../chat/turn-events.js'

export type Verdict = Pick<Answered, 'optionId' | 'allowed' | 'verdict'> & { words?: string }

export interface Asking {
  question: Omit<Question, 'id'>
  judge(optionId: string): Verdict
}

interface Open extends Asking {
  question: Question
  /** The last message that was stored before it was asked. */
  after: number
  close(verdict: Verdict, by?: StoredMessage): void
}

export interface QuestionsOptions {
  /** Whose turn it is. */
  sender: Sender
  say: Phrases
  timeoutMs: number
  latestSeq(): Promise<number>
  /** When a question reached its chat, or last came nearer to it; 0 where nothing stands in line. */
  lastAdvance(questionId: string): Promise<number>
  wasUnsentAt(chat: Chat, questionId: string, platformTime: number): Promise<boolean>
  emit(event: TurnEvent): void
}

let lastAskedAt = 0

/** Later ones sort after earlier ones. */
function newQuestionId(): string {
  lastAskedAt = Math.max(lastAskedAt + 1, Date.now())
  return `q${lastAskedAt.toString(16)}${randomBytes(3).toString('hex')}`
}

export const mayAnswer = ({ role, id }: Sender, asker: Sender): boolean =>
  role === 'owner' || (role === 'member' && id === asker.id)

const offers = ({ options }: Question, optionId: string): boolean => options.some(({ id }) => id === optionId)

/** A turn's questions. One is open at a time, so that a bare "1" or `/approve` can mean only one thing. */
export class Questions {
  readonly #options: QuestionsOptions
  #open: Open | undefined
  #line: Promise<unknown> = Promise.resolve()
  #over = false

  constructor(options: QuestionsOptions) {
    this.#options = options
  }

  get open(): Question | undefined {
    return this.#open?.question
  }

  /** `prepare` runs when the earlier questions are settled, and may find that this one no longer needs asking. */
  ask(prepare: () => Asking | Verdict, signal: AbortSignal): Promise<Verdict> {
    const verdict = this.#line.then(async () => {
      const after = await this.#options.latestSeq()
      if (this.#over || signal.aborted) return this.#withdrawn
      const prepared = prepare()
      return 'question' in prepared ? this.#pose(prepared, after, signal) : prepared
    })
    this.#line = verdict.catch(() => {})
    return verdict
  }

  /** Asks something that is no approval. Resolves with an option or the user's own words, unless nobody answers. */
  async inquire(text: string, labels: string[], signal: AbortSignal): Promise<string | undefined> {
    const options = labels.map((label, index) => ({ id: String(index + 1), label }))
    const judge = (optionId: string): Verdict => this.#heard(labels[Number(optionId) - 1] ?? '', optionId)
    return (await this.ask(() => ({ question: { text, options }, judge }), signal)).words
  }

  /** Marks a message that was written before the open question was shown, however late it has reached us. */
  async markIfEarly(message: StoredMessage): Promise<StoredMessage> {
    const { chat, sentAt } = message
    const id = this.open?.id
    return id && sentAt && (await this.#options.wasUnsentAt(chat, id, sentAt))
      ? { ...message, unseenQuestion: id }
      : message
  }

  /** If an ordinary message answers the open question, returns what to tell its sender. */
  take(message: StoredMessage): string | undefined {
    const open = this.#openFor(message)
    if (!open || message.command || message.scripted || message.files || message.unfetched) return undefined
    return this.#takeWords(open, message)
  }

  /** The same for a message that names its question, and so can answer no other. */
  takeNamed(message: StoredMessage): string | undefined {
    const { questionId, optionId } = message.answers ?? {}
    const open = this.#openFor(message)
    if (!open || open.question.id !== questionId || !mayAnswer(message.sender, this.#options.sender)) return undefined
    if (optionId) return offers(open.question, optionId) ? this.answer(message, optionId) : undefined
    return open.question.tool ? undefined : this.#takeWords(open, message)
  }

  /** Returns what to tell the sender. */
  answer(message: StoredMessage, optionId: string, questionId?: string): string {
    const { say, sender: asker } = this.#options
    const open = this.#openFor(message)
    if (!open && this.#open && !questionId) return say.approval.tooEarly
    if (!open || (questionId && questionId !== open.question.id)) return say.approval.nothingOpen
    if (!offers(open.question, optionId)) return say.approval.notOffered
    if (!mayAnswer(message.sender, asker)) return say.approval.notYours
    const verdict = open.judge(optionId)
    open.close(verdict, message)
    return verdict.verdict
  }

  withdrawAll(): void {
    this.#over = true
    this.#open?.close(this.#withdrawn)
  }

  #takeWords(open: Open, message: StoredMessage): string | undefined {
    const picked = message.text.length < 10 ? optionNumbered(open.question, message.text) : undefined
    if (picked) return this.answer(message, picked)
    if (open.question.tool || !mayAnswer(message.sender, this.#options.sender)) return undefined
    const verdict = this.#heard(message.text)
    open.close(verdict, message)
    return verdict.verdict
  }

  #heard(words: string, optionId?: string): Verdict {
    return { allowed: true, optionId, words, verdict: this.#options.say.approval.answered(excerpt(words)) }
  }

  get #withdrawn(): Verdict {
    return { allowed: false, verdict: this.#options.say.approval.withdrawn }
  }

  /** A message from before the question was asked was meant for another. */
  #openFor(message: StoredMessage): Open | undefined {
    const open = this.#open
    return open && message.seq > open.after && message.unseenQuestion !== open.question.id ? open : undefined
  }

  #pose(asking: Asking, after: number, signal: AbortSignal): Promise<Verdict> {
    const { say, timeoutMs, lastAdvance, emit } = this.#options
    const question = { id: newQuestionId(), ...asking.question }
    return new Promise((resolve) => {
      const close = (verdict: Verdict, by?: StoredMessage): void => {
        clearTimeout(timer)
        signal.removeEventListener('abort', withdraw)
        this.#open = undefined
        emit({
          type: 'answered',
          questionId: question.id,
          optionId: verdict.optionId,
          allowed: verdict.allowed,
          verdict: verdict.verdict,
          by: by?.seq,
          in: by?.chat,
        })
        resolve(verdict)
      }
      const withdraw = (): void => close(this.#withdrawn)
      // Time that it spent behind other messages was no time to answer in.
      const timeOut = async (): Promise<void> => {
        const leftMs = (await lastAdvance(question.id).catch(() => 0)) + timeoutMs - Date.now()
        if (this.open !== question) return
        if (leftMs > 0) timer = setTimeout(timeOut, Math.min(leftMs, timeoutMs))
        else close({ allowed: false, verdict: question.tool ? say.approval.timedOut : say.approval.unanswered })
      }
      let timer = setTimeout(timeOut, timeoutMs)
      signal.addEventListener('abort', withdraw)
      this.#open = { ...asking, question, after, close }
      emit({ type: 'question', question })
    })
  }
}
