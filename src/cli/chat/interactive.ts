import { printable } from '../output.js'
import { replay } from '../seat/past.js'
import type { Seat } from '../seat/seat.js'
import { optionPicked } from './answers.js'
import { Printer } from './printer.js'
import { Screen } from './screen.js'

/** Resolves when the user leaves. */
export async function chatOnScreen(seat: Seat): Promise<void> {
  let cancelling = false

  function status(activity = 'working'): string | undefined {
    if (seat.question) return seat.question.tool ? 'Type a number to answer.' : 'Type your answer.'
    return seat.isBusy ? `${activity}… (Ctrl-C ${cancelling ? 'leaves' : 'cancels'})` : undefined
  }

  function onInput(text: string): void {
    if (/^\/(exit|quit)$/i.test(text)) return screen.close()
    const optionId = optionPicked(seat.question, text)
    void (seat.question && optionId ? seat.answer(seat.question, optionId) : seat.say(text))
  }

  async function onInterrupt(): Promise<void> {
    if (!seat.isBusy || !seat.isConnected || cancelling) return screen.close()
    cancelling = true
    await seat.cancel()
    cancelling = false
    screen.refresh()
  }

  const screen = new Screen({ status, onInput, onInterrupt })
  const printer = new Printer(screen)
  const { others, past } = seat.seating
  replay(printer, past)
  const company = others.length > 0 ? `Shared with ${printable(others.join(', '))}. ` : ''
  printer.notice(`${company}/help lists the commands; Ctrl-D leaves.`)
  seat.watch(printer)
  await screen.closed
}
