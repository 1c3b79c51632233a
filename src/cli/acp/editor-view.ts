import type * as acp from '@agentclientprotocol/sdk'
import { originLine } from '../../chat/describe.js'
import type { Origin } from '../../chat/messages.js'
import type { AgentOutput, Question, ToolCall } from '../../chat/turn-events.js'
import type { Ending, Seat, Viewer } from '../seat/seat.js'
import { toContent, toPermissionRequest, toToolUpdate } from './translate.js'

/** Shows a conversation to an editor, as the updates of one ACP session. */
export class EditorView implements Viewer {
  readonly #editor: acp.AgentContext
  readonly #sessionId: string
  readonly #seat: Seat
  readonly #knownTools = new Set<string>()
  #asking: { question: Question; withdrawal: AbortController } | undefined
  /** An editor joins neighbouring chunks, so what is separate needs a gap. */
  #last: 'prompt' | 'answer' | 'finished' | undefined

  constructor(editor: acp.AgentContext, sessionId: string, seat: Seat) {
    this.#editor = editor
    this.#sessionId = sessionId
    this.#seat = seat
  }

  update(update: acp.SessionUpdate): void {
    this.#editor.notify('session/update', { sessionId: this.#sessionId, update }).catch(() => {})
  }

  /** The editor has shown a prompt of its own. */
  notePrompt(): void {
    this.#last = 'prompt'
  }

  prompt(from: Origin): void {
    const text = `${this.#last === 'prompt' ? '\n\n' : ''}${originLine(from)}`
    this.update({ sessionUpdate: 'user_message_chunk', content: { type: 'text', text } })
    this.#last = 'prompt'
  }

  output(output: AgentOutput): void {
    switch (output.type) {
      case 'text':
        return this.#say(output.text)
      case 'thought':
        return this.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: output.text } })
      case 'file':
        return this.update({ sessionUpdate: 'agent_message_chunk', content: toContent(output.file) })
      case 'tool':
        return this.#tool(output.call)
      case 'plan': {
        const entries = output.entries.map((entry) => ({ priority: 'medium', ...entry }) as acp.PlanEntry)
        return this.update({ sessionUpdate: 'plan', entries })
      }
    }
  }

  question(question: Question): void {
    if (question.options.length === 0) return this.notice(question.text)
    const withdrawal = new AbortController()
    this.#asking = { question, withdrawal }
    const request = { sessionId: this.#sessionId, ...toPermissionRequest(question) }
    this.#editor
      .request('session/request_permission', request, { cancellationSignal: withdrawal.signal })
      .then(({ outcome }) => {
        if (outcome.outcome !== 'selected' || withdrawal.signal.aborted) return
        if (question.options.some(({ id }) => id === outcome.optionId))
          void this.#seat.answer({ questionId: question.id, optionId: outcome.optionId })
      })
      // Another chat can still answer.
      .catch(() => {})
  }

  questionClosed(): void {
    const { question, withdrawal } = this.#asking ?? {}
    this.#asking = undefined
    withdrawal?.abort()
    // The agent reports on its own calls, but the one that stood for this question is ours.
    if (question && !question.tool)
      this.update({ sessionUpdate: 'tool_call_update', toolCallId: question.id, status: 'completed' })
  }

  end({ outcome, note }: Ending, own: boolean): void {
    // The response to the editor's own prompt says these.
    if (note && !(own && (outcome === 'failed' || outcome === 'cancelled'))) this.notice(note)
    else if (this.#last === 'answer') this.#last = 'finished'
  }

  notice(text: string): void {
    if (this.#last === 'answer') this.#last = 'finished'
    this.#say(text)
    this.#last = 'finished'
  }

  #say(words: string): void {
    const text = this.#last === 'finished' ? `\n\n${words}` : words
    this.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
    this.#last = 'answer'
  }

  #tool(call: ToolCall): void {
    const fields = toToolUpdate(call)
    if (this.#knownTools.has(call.id)) return this.update({ ...fields, sessionUpdate: 'tool_call_update' })
    this.#knownTools.add(call.id)
    this.update({ ...(fields as acp.ToolCall), sessionUpdate: 'tool_call', title: call.title ?? call.id })
  }
}
