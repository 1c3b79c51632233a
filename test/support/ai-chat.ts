import { EventEmitter } from 'node:events'
import { whenever } from './waiting.js'

export const AI_VERSIONS = { 6: () => import('ai'), 7: () => import('ai7') }

/** The AI SDK's own chat client, which is what `useChat` runs, without React. */
export function aiChat(ai, { url, token }, id, messages = [], transport = undefined) {
  const events = new EventEmitter()
  const state = new Proxy(
    {
      status: 'ready',
      error: undefined,
      messages,
      pushMessage: (message) => Reflect.set(state, 'messages', [...state.messages, structuredClone(message)]),
      popMessage: () => Reflect.set(state, 'messages', state.messages.slice(0, -1)),
      replaceMessage: (index, message) =>
        Reflect.set(state, 'messages', state.messages.with(index, structuredClone(message))),
      snapshot: structuredClone,
    },
    { set: (target, key, value) => Reflect.set(target, key, value) && (events.emit('change') || true) },
  )
  class Chat extends ai.AbstractChat {
    get parts() {
      return this.messages.at(-1).parts
    }

    get text() {
      return this.parts.reduce((all, part) => (part.type === 'text' ? all + part.text : all), '')
    }

    get asking() {
      return this.parts.find((part) => part.state === 'approval-requested')
    }

    until(test) {
      return whenever(events, 'change', () => {
        if (this.error) throw this.error
        return test()
      })
    }

    /** Resolves when the response has ended: at the end of the turn, or at an approval. */
    async ask(text) {
      await this.sendMessage({ text })
      if (this.error) throw this.error
      return this.text
    }

    async answer(approved, reason) {
      const { id } = this.asking.approval
      const posted = this.until(() => this.status !== 'ready')
      await this.addToolApprovalResponse({ id, approved, reason })
      await posted
      await this.until(() => this.status === 'ready')
    }
  }
  return new Chat({
    id,
    state,
    transport:
      transport ??
      new ai.DefaultChatTransport({ api: url, headers: token ? { authorization: `Bearer ${token}` } : {} }),
    sendAutomaticallyWhen: ai.lastAssistantMessageIsCompleteWithApprovalResponses,
  })
}
