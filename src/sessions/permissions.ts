import { messageOf } from '../base/errors.js'
import { commandOf, diffOf, textOf } from '../chat/describe.js'
import type { Phrases } from '../chat/phrases/index.js'
import type { Question, ToolCall } from '../chat/turn-events.js'
import { type Action, decide, pathsOf, subjectOf } from '../policy/policy.js'
import { locate, type Territory } from '../policy/territory.js'
import type { Asking, Questions } from './questions.js'
import type { Surroundings } from './surroundings.js'

/** Decides a conversation's tool calls: by the policy, and where that says so, by asking a person. */
export class Permissions {
  readonly #around: Surroundings
  readonly #territory: () => Territory
  #standing = new Set<string>()

  constructor(around: Surroundings, territory: () => Territory) {
    this.#around = around
    this.#territory = territory
  }

  async load(): Promise<void> {
    this.#standing = new Set(await this.#around.store.bindings.standingApprovals(this.#around.conversation))
  }

  judge(call: ToolCall): Action {
    const places = pathsOf(call).map((path) => locate(this.#territory(), path).place)
    const standing = this.#standing.has(subjectOf(call))
    const { action, reason } = decide(this.#around.settings.policy, { call, places, standing })
    if (action !== 'require_approval') this.#logDecision(call, action, reason)
    return action
  }

  async permit(call: ToolCall, questions: Questions, say: Phrases, signal: AbortSignal): Promise<boolean> {
    const action = this.judge(call)
    if (action !== 'require_approval') return action === 'allow'
    const { allowed, optionId } = await questions.ask(
      // An "always" to the question before may cover this call too.
      () =>
        this.#standing.has(subjectOf(call))
          ? { allowed: true, optionId: 'always', verdict: '' }
          : this.#asking(call, say),
      signal,
    )
    this.#logDecision(call, allowed ? 'allow' : 'deny', optionId ? 'a person' : 'no answer')
    return allowed
  }

  #asking(call: ToolCall, { approval }: Phrases): Asking {
    return {
      question: {
        text: approval.ask(call.title ?? call.kind ?? call.id),
        detail: detailOf(call),
        tool: call,
        options: (['once', 'always', 'deny'] as const).map((id) => ({ id, label: approval[id] })),
      },
      judge: (optionId) => {
        if (optionId === 'always') this.#remember(subjectOf(call))
        const verdict = { once: approval.allowed, always: approval.allowedAlways }[optionId] ?? approval.denied
        return { optionId, allowed: optionId !== 'deny', verdict }
      },
    }
  }

  #remember(subject: string): void {
    const { store, conversation, log } = this.#around
    this.#standing.add(subject)
    store.bindings.addStandingApproval(conversation, subject).catch((error) => log.error(messageOf(error)))
  }

  #logDecision({ kind, id }: ToolCall, decision: Action, reason: string): void {
    this.#around.log.info('permission', { decision, reason, kind, toolCallId: id })
  }
}

function detailOf(call: ToolCall): Question['detail'] {
  const command = commandOf(call)
  if (command) return { text: command, language: 'sh' }
  const diff = diffOf(call)
  if (diff) return { text: diff, language: 'diff' }
  if (Object.keys(Object(call.input)).length > 0) return { text: JSON.stringify(call.input, null, 2), language: 'json' }
  const text = textOf(call) || pathsOf(call).join('\n')
  return text ? { text, language: '' } : undefined
}
