import { randomUUID } from 'node:crypto'
import type { StoredMessage } from '../../chat/messages.js'
import { type Phrases, phrases } from '../../chat/phrases/index.js'
import { MAX_SCHEDULES_EACH } from '../../store/schedules.js'
import type { Asking } from '../questions.js'
import type { Surroundings } from '../surroundings.js'
import type { Turn } from '../turn.js'
import { keep, planOf, whenOf } from './plan.js'
import { isKind } from './timing.js'

/** An agent's schedule outlives its turn, so a person decides on each one, whatever the policy says. */
export async function propose(
  { kind, when, prompt }: Record<'kind' | 'when' | 'prompt', string>,
  turn: Turn,
  around: Surroundings,
  signal: AbortSignal,
): Promise<string> {
  const [message] = turn.messages as [StoredMessage]
  if (!isKind(kind)) throw new Error('"kind" must be "in", "at" or "cron".')
  const plan = planOf({ kind, when, prompt }, { now: Date.now(), timeZone: around.settings.timeZone }, phrases.en)
  if (typeof plan === 'string') throw new Error(plan)
  if (!(await around.store.schedules.hasRoomFor(message.sender.id)))
    throw new Error(phrases.en.schedules.tooMany(MAX_SCHEDULES_EACH))

  const say = phrases[message.language]
  const key = randomUUID()
  const title = say.schedules.proposal(whenOf(plan, around, say))
  const { allowed } = await turn.questions.ask(() => approvalOf(key, title, prompt, say), signal)
  if (!allowed) throw new Error('The user did not approve, so nothing was scheduled.')
  return keep({ ...plan, key }, message, around, phrases.en)
}

function approvalOf(id: string, title: string, prompt: string, { approval }: Phrases): Asking {
  return {
    question: {
      text: approval.ask(title),
      detail: { text: prompt, language: '' },
      tool: { id, title, kind: 'other', input: { prompt } },
      options: (['once', 'deny'] as const).map((option) => ({ id: option, label: approval[option] })),
    },
    judge: (optionId) =>
      optionId === 'once'
        ? { optionId, allowed: true, verdict: approval.allowed }
        : { optionId, allowed: false, verdict: approval.denied },
  }
}
