import { addresseesOf, type StoredMessage } from '../chat/messages.js'
import { phrases } from '../chat/phrases/index.js'
import { Transcript } from '../chat/transcript.js'
import type { Finish, Leftovers } from '../store/inbox.js'
import { originOf } from './prompt.js'

/** The answer to a turn that a crash cut, if there was one: what it had written, and the offer to run it again. */
export function answerToCutTurn({ started, prompt, events }: Leftovers): Omit<Finish, 'conversation'> | undefined {
  const [first] = started
  if (!first) return undefined
  return {
    chat: first.chat,
    answer: {
      kind: 'answer',
      to: addresseesOf(started),
      outcome: 'cut',
      events: new Transcript(events).events,
      note: phrases[first.language].turn.cut,
    },
    turn: { prompt, sender: first.sender.id, from: originOf(started) },
  }
}

/** The answers to all that a conversation holds, when it cannot be kept running. */
export function answersOfDefeat(leftovers: Leftovers, queue: StoredMessage[]): Omit<Finish, 'conversation'>[] {
  const cut = answerToCutTurn(leftovers)
  const started = new Set(leftovers.started.map(({ seq }) => seq))
  const refusals = [...queue.filter(({ seq }) => !started.has(seq)), ...leftovers.urgent].map((message) => {
    const note = phrases[message.language].turn.keepsCrashing
    const answer: Finish['answer'] = {
      kind: 'answer',
      to: addresseesOf([message]),
      outcome: 'failed',
      events: [],
      note,
    }
    return { chat: message.chat, answer }
  })
  return cut ? [cut, ...refusals] : refusals
}
