import { EventEmitter, once } from 'node:events'
import type { Question } from '../../chat/turn-events.js'
import { parseCommand } from '../../sessions/commands/table.js'
import { printable } from '../output.js'
import { answerIn } from '../seat/answers.js'
import type { Seat } from '../seat/seat.js'
import { type Page, Printer } from './printer.js'

/** The conversation goes to standard output with its Markdown as written, and all else to standard error. */
class Pipes implements Page {
  #inLine = false

  write(markdown: string): void {
    process.stdout.write(printable(markdown.replaceAll('\r', '')))
    this.#inLine = !markdown.endsWith('\n')
  }

  print(lines?: string): void {
    process.stdout.write(`${this.#inLine ? '\n' : ''}${lines ? `${lines}\n` : ''}`)
    this.#inLine = false
  }

  remark(lines: string): void {
    this.print()
    process.stderr.write(`${lines}\n`)
  }

  showActivity(): void {}
}

/** Any other line would wait for the end of the turn that asks. */
function isFor(question: Question, line: string): boolean {
  const command = parseCommand(line)
  return Boolean(answerIn(line, question) || (question.tool ? command?.name === 'approve' : command?.urgent))
}

/** Sends each line once the one before has its answer, or at once if it answers a question. Says whether all went well. */
export async function chatThroughPipes(seat: Seat, lines: AsyncIterable<string>): Promise<boolean> {
  const changes = new EventEmitter()
  let unanswered = 0
  let handled: Question | undefined
  let failed = false

  class Watcher extends Printer {
    override question(question: Question): void {
      super.question(question)
      changes.emit('change')
    }
  }
  const printer = new Watcher(new Pipes())

  async function send(line: string): Promise<void> {
    unanswered++
    const { outcome } = await seat.say(line)
    failed ||= outcome === 'failed' || outcome === 'cut' || outcome === 'refused'
    unanswered--
    changes.emit('change')
  }

  /** Waits for the turn of the `next` line, and says whether that was used up as an answer. */
  async function waitFor(next?: string): Promise<boolean> {
    const shownBefore = unanswered === 0 && seat.question
    for (; ; await once(changes, 'change')) {
      // A line that a script holds ready for its own turn must not approve another chat's.
      const isOurs = seat.runsOwnTurn || seat.question === shownBefore
      const question = isOurs && seat.question !== handled ? seat.question : undefined
      if (question && next !== undefined && isFor(question, next)) {
        // An answer that is taken has closed the question by the time it ends, but a cancel may not have.
        if (parseCommand(next)?.name === 'cancel') handled = question
        const answer = answerIn(next, question)
        const { note } = await (answer ? seat.answer(answer) : seat.command(next))
        if (!answer && note && seat.question === question) printer.notice(note)
        return true
      }
      if (unanswered === 0) return false
      if (question && seat.seating.others.length === 0) {
        handled = question
        printer.notice('Nobody is here to answer. Put the answer on the line after its prompt.')
        void (question.tool ? seat.answer({ questionId: question.id, optionId: 'deny' }) : seat.cancel())
      }
    }
  }

  seat.watch(printer)
  for await (const line of lines) if (!(await waitFor(line))) void send(line)
  await waitFor()
  return !failed
}
