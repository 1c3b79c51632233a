import type { Question } from '../../chat/turn-events.js'
import { printable } from '../output.js'
import { answerIn } from '../seat/answers.js'
import { replay } from '../seat/past.js'
import type { Seat } from '../seat/seat.js'
import { Printer } from './printer.js'
import { Screen } from './screen.js'

/** Resolves when the user leaves. */
export async function chatOnScreen(seat: Seat): Promise<void> {
  let cancelling = false
  /** What was being asked when the line was begun. By its end, another chat may have answered that. */
  let meant: Question | undefined

  function status(activity = 'working'): string | undefined {
    if (seat.question) return seat.question.tool ? 'Type a number to answer.' : 'Type your answer.'
    return seat.isBusy ? `${activity}… (Ctrl-C ${cancelling ? 'leaves' : 'cancels'})` : undefined
  }

  function onFirstKey(): void {
    meant = seat.question
  }

  function onInput(text: string): void {
    if (/^\/(exit|quit)$/i.test(text)) return screen.close()
    const answer = answerIn(text, meant)
    void (answer ? seat.answer(answer) : seat.say(text))
  }

  async function onInterrupt(): Promise<void> {
    if (!seat.isBusy || !seat.isConnected || cancelling) return screen.close()
    cancelling = true
    await seat.cancel()
    cancelling = false
    screen.refresh()
  }

  const screen = new Screen({ status, onFirstKey, onInput, onInterrupt })
  const printer = new Printer(screen)
  const { others, past } = seat.seating
  replay(printer, past)
  const company = others.length > 0 ? `Shared with ${printable(others.join(', '))}. ` : ''
  printer.notice(`${company}/help lists the commands; Ctrl-D leaves.`)
  seat.watch(printer)
  await screen.closed
}
