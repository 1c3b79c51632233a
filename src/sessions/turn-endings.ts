// What a chat is told about the way a turn ended.
import { codeOf, messageOf } from '../base/errors.js'
import type { Redactor } from '../base/redactor.js'
import type { Phrases } from '../chat/phrases/index.js'
import type { Outcome, TurnEvent } from '../chat/turn-events.js'
import { HOST_LOST } from '../protocols/hosts.js'
import type { AgentSettings } from '../protocols/settings.js'

export interface Ending {
  outcome: Outcome
  note?: string
}

const saysSomething = (event: TurnEvent): boolean =>
  event.type === 'file' || (event.type === 'text' && /\S/.test(event.text))

export function endingOf(outcome: Exclude<Outcome, 'failed'>, events: TurnEvent[], { turn }: Phrases): Ending {
  if (outcome !== 'completed') return { outcome, note: turn[outcome] }
  return events.some(saysSomething) ? { outcome } : { outcome, note: turn.empty }
}

export function failureOf(error: unknown, agent: AgentSettings, redactor: Redactor, { turn }: Phrases): Ending {
  if (codeOf(error) === HOST_LOST) return { outcome: 'cut', note: `${messageOf(error)}\n${turn.cut}` }
  const cause = turn.failed(redactor.redact(messageOf(error)))
  const remedy = codeOf(error) === 'AGENT_NEEDS_LOGIN' ? turn.needsLogin(agent.label) : turn.tryAgain
  const nodeAdvice =
    codeOf(error) === 'AGENT_EXITED' || codeOf(error) === 'AGENT_REFUSED' ? agent.nodeAdvice : undefined
  return { outcome: 'failed', note: [cause, nodeAdvice, remedy].filter(Boolean).join('\n') }
}
