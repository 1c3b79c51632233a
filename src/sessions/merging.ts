import type { StoredMessage } from '../chat/messages.js'

export interface Burst {
  messages: StoredMessage[]
  /** Until then, more may join. */
  openUntil: number
}

/** An agent knows its own commands only at the start of a prompt. */
const standsAlone = ({ command, scheduledAt, text }: StoredMessage): boolean =>
  Boolean(command || scheduledAt) || /^\/\/?[\w:.-]+(\s|$)/.test(text)

/** The head of a queue that makes one turn: one message, or what one person sent in a row. */
export function burstAtHeadOf(queue: readonly StoredMessage[]): Burst {
  const [first] = queue
  const merge = !first || standsAlone(first) ? undefined : first?.pacing?.merge
  if (!first || !merge) return { messages: queue.slice(0, 1), openUntil: 0 }

  const messages: StoredMessage[] = []
  let whole = 0
  for (const message of queue) {
    if (standsAlone(message) || message.chat !== first.chat || message.sender.id !== first.sender.id)
      return { messages, openUntil: 0 }
    messages.push(message)
    if (message.pacing?.joint === undefined && ++whole >= merge.max) return { messages, openUntil: 0 }
  }
  const last = messages.at(-1) ?? first
  return { messages, openUntil: last.receivedAt + (last.pacing?.merge?.quietMs ?? 0) }
}
