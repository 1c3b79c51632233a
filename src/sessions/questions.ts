import { randomBytes } from 'node:crypto'
import type { Sender, StoredMessage } from '../chat/messages.js'
import type { Phrases } from '../chat/phrases/index.js'
import type { Answered, Question, TurnEvent } from '../chat/turn-events.js'

export type Verdict = Pick<Answered, 'optionId' | 'allowed' | 'verdict'>

export interface Asking {
  question: Omit<Question, 'id'>
  judge(optionId: string): Verdict
}

interface Open extends Asking {
  question: Question
  askedAt: number
  close(verdict: Verdict, by?: number): void
}

export interface QuestionsOptions {
  /** Whose turn it is. */
  sender: Sender
  say: Phrases
  timeoutMs: number
  emit(event: TurnEvent): void
}

let lastAskedAt = 0

/** Later ones sort after earlier ones. */
function newQuestionId(): string {
  lastAskedAt = Math.max(lastAskedAt + 1, Date.now())
  return `q${lastAskedAt.toString(16)}${randomBytes(3).toString('hex')}`
}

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
    const verdict = this.#line.then(() => {
      if (this.#over || signal.aborted) return this.#withdrawn
      const prepared = prepare()
      return 'question' in prepared ? this.#pose(prepared, signal) : prepared
    })
    this.#line = verdict
    return verdict
  }

  /** The option that a message picks by being just its number. */
  optionNumbered(message: StoredMessage): string | undefined {
    const typed = message.text.length < 10 ? message.text.normalize('NFKC').trim() : ''
    if (!/^\d+$/.test(typed) || message.files?.length) return undefined
    return this.#openFor(message)?.question.options[Number(typed) - 1]?.id
  }

  /** Returns what to tell the sender. */
  answer(message: StoredMessage, optionId: string, questionId?: string): string {
    const { say, sender: asker } = this.#options
    const open = this.#openFor(message)
    const fits = open?.question.options.some(({ id }) => id === optionId)
    if (!open || !fits || (questionId && questionId !== open.question.id)) return say.approval.nothingOpen
    const { role, id } = message.sender
    if (role !== 'owner' && !(role === 'member' && id === asker.id)) return say.approval.notYours
    const verdict = open.judge(optionId)
    open.close(verdict, message.seq)
    return verdict.verdict
  }

  withdrawAll(): void {
    this.#over = true
    this.#open?.close(this.#withdrawn)
  }

  get #withdrawn(): Verdict {
    return { allowed: false, verdict: this.#options.say.approval.withdrawn }
  }

  /** A message from before the question was asked was meant for another. */
  #openFor(message: StoredMessage): Open | undefined {
    return this.#open && message.receivedAt >= this.#open.askedAt ? this.#open : undefined
  }

  #pose(asking: Asking, signal: AbortSignal): Promise<Verdict> {
    const { say, timeoutMs, emit } = this.#options
    const question = { id: newQuestionId(), ...asking.question }
    return new Promise((resolve) => {
      const close = (verdict: Verdict, by?: number): void => {
        clearTimeout(timer)
        signal.removeEventListener('abort', withdraw)
        this.#open = undefined
        emit({ type: 'answered', questionId: question.id, ...verdict, by })
        resolve(verdict)
      }
      const withdraw = (): void => close(this.#withdrawn)
      const timer = setTimeout(() => close({ allowed: false, verdict: say.approval.timedOut }), timeoutMs)
      signal.addEventListener('abort', withdraw)
      this.#open = { ...asking, question, askedAt: Date.now(), close }
      emit({ type: 'question', question })
    })
  }
}
