import { randomUUID } from 'node:crypto'
import type { StoredMessage } from '../../chat/messages.js'
import { type Phrases, phrases } from '../../chat/phrases/index.js'
import type { ToolCall } from '../../chat/turn-events.js'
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
  const chat = await around.store.seats.lastingChatFor(message.chat)
  if (!chat) throw new Error(phrases.en.schedules.noLastingChat)
  if (!(await around.store.schedules.hasRoomFor(message.sender.id)))
    throw new Error(phrases.en.schedules.tooMany(MAX_SCHEDULES_EACH))

  const say = phrases[message.language]
  const title = say.schedules.proposal(whenOf(plan, around, say))
  const call: ToolCall = { id: randomUUID(), title, kind: 'other', input: { prompt } }
  const { allowed } = await turn.questions.ask(() => approvalOf(call, prompt, say), signal)
  if (!allowed) throw new Error('The user did not approve, so nothing was scheduled.')
  const result = await keep({ ...plan, key: call.id, chat, creator: message.sender }, around, phrases.en)
  // The call that was asked about is ours, so the agent will not report its end.
  if (turn.isPrompting) turn.output.add({ type: 'tool', call: { ...call, status: 'completed', output: result } })
  return result
}

function approvalOf(call: ToolCall, prompt: string, { approval }: Phrases): Asking {
  return {
    question: {
      text: approval.ask(call.title ?? ''),
      detail: { text: prompt, language: '' },
      tool: call,
      options: (['once', 'deny'] as const).map((option) => ({ id: option, label: approval[option] })),
    },
    judge: (optionId) =>
      optionId === 'once'
        ? { optionId, allowed: true, verdict: approval.allowed }
        : { optionId, allowed: false, verdict: approval.denied },
  }
}
