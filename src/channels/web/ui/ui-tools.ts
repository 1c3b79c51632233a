import { diffOf, textOf } from '../../../chat/describe.js'
import type { Question, ToolCall } from '../../../chat/turn-events.js'
import type { Frame } from '../outflow.js'
import type { PostedApproval } from './chat-request.js'

/** Marks a second part of a tool, made when it asks from a step that is over. */
const SECOND_PART = '#ask'

export const toolNameOf = (call: ToolCall): string => call.name ?? call.kind ?? 'tool'
export const outputOf = (call: ToolCall): unknown => (diffOf(call) ? call.content : call.output) ?? call.content ?? {}
export const errorTextOf = (call: ToolCall): string =>
  textOf(call) || (typeof call.output === 'string' ? call.output : JSON.stringify(call.output ?? 'The tool failed.'))

interface Part {
  id: string
  state: 'running' | 'asked' | 'done'
  step: number
  questionId?: string
}

/**
 * The tool parts of one assistant message, as its client has them.
 *
 * A client posts an approval only when every other tool of the last step is finished, and a part can be changed only
 * in its own step. So tools that run side by side each get a step.
 */
export class UiTools {
  readonly #emit: (chunk: Frame) => void
  /** By tool call. */
  readonly #parts = new Map<string, Part[]>()
  #step = 1
  #newest: Part | undefined

  constructor(emit: (chunk: Frame) => void, known: PostedApproval['toolParts']) {
    this.#emit = emit
    for (const { id, state, questionId } of known) {
      const part: Part = { id, questionId, step: 0, state: state.startsWith('output-') ? 'done' : 'asked' }
      this.#partsOf(id.split(SECOND_PART)[0] as string).push(part)
    }
  }

  update(call: ToolCall): void {
    const parts = this.#partsOf(call.id)
    const [first = this.#open(call.id, call.id)] = parts
    if (first.state === 'running' && first.step === this.#step) this.#describe(first, call)
    if (call.status === 'completed') this.#close(parts, { type: 'tool-output-available', output: outputOf(call) })
    if (call.status === 'failed') this.#close(parts, { type: 'tool-output-error', errorText: errorTextOf(call) })
  }

  ask(question: Question, call: ToolCall): void {
    const parts = this.#partsOf(call.id)
    const current = parts.find(({ state, step }) => state === 'running' && step === this.#step)
    const part =
      current ?? this.#open(call.id, parts.length === 0 ? call.id : `${call.id}${SECOND_PART}${parts.length}`)
    this.#describe(part, call)
    Object.assign(part, { state: 'asked', questionId: question.id })
    this.#emit({ type: 'data-question', id: question.id, data: { ...question, tool: undefined, toolCallId: part.id } })
    this.#emit({ type: 'tool-approval-request', approvalId: question.id, toolCallId: part.id })
  }

  deny(questionId: string): void {
    for (const parts of this.#parts.values()) {
      if (parts.some((part) => part.questionId === questionId)) this.#close(parts, { type: 'tool-output-denied' })
    }
  }

  /** Some agents never report the end of a tool that was cancelled. */
  closeAll(): void {
    for (const parts of this.#parts.values()) {
      this.#close(parts, { type: 'tool-output-error', errorText: 'The turn ended before this tool reported back.' })
    }
  }

  #partsOf(toolId: string): Part[] {
    const parts = this.#parts.get(toolId) ?? []
    this.#parts.set(toolId, parts)
    return parts
  }

  #open(toolId: string, id: string): Part {
    if (this.#newest && this.#newest.state !== 'done') {
      this.#emit({ type: 'finish-step' })
      this.#emit({ type: 'start-step' })
      this.#step++
    }
    this.#newest = { id, state: 'running', step: this.#step }
    this.#partsOf(toolId).push(this.#newest)
    return this.#newest
  }

  #describe(part: Part, call: ToolCall): void {
    this.#emit({
      type: 'tool-input-available',
      toolCallId: part.id,
      toolName: toolNameOf(call),
      title: call.title,
      input: call.input ?? {},
      dynamic: true,
      providerExecuted: true,
    })
  }

  #close(parts: Part[], result: Frame): void {
    for (const part of parts.filter(({ state }) => state !== 'done')) {
      part.state = 'done'
      this.#emit({ ...result, toolCallId: part.id })
    }
  }
}
