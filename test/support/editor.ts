import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { Readable, Writable } from 'node:stream'
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk'
import { BIN } from './home.js'
import { whenever } from './waiting.js'

/** The ACP SDK's own client, in front of `tia-gateway acp`. */
export class Editor {
  updates = []
  /** Permission requests, each with `pick(optionId)` and the `signal` of its withdrawal. */
  requests = []
  events = new EventEmitter().setMaxListeners(0)

  static async start(home, ...args) {
    const editor = new Editor()
    const child = spawn(process.execPath, [BIN, 'acp', ...args], {
      cwd: home.path,
      env: home.env,
      stdio: ['pipe', 'pipe', 'inherit'],
    })
    home.cleanups.push(() => child.kill('SIGKILL'))
    const record = (list, entry) => editor.events.emit('change', list.push(entry))
    const { agent } = client({ name: 'test-editor' })
      .onNotification('session/update', ({ params }) => void record(editor.updates, params.update))
      .onRequest('session/request_permission', ({ params, signal }) => {
        return new Promise((respond) => {
          signal.addEventListener('abort', () => {
            respond({ outcome: { outcome: 'cancelled' } })
            editor.events.emit('change')
          })
          const pick = (optionId) => respond({ outcome: { outcome: 'selected', optionId } })
          record(editor.requests, { ...params, signal, pick })
        })
      })
      .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)))
    Object.assign(editor, { agent, process: child, cwd: home.workspace })
    await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION })
    return editor
  }

  async open(cwd = this.cwd) {
    this.sessionId = (await this.agent.request('session/new', { cwd, mcpServers: [] })).sessionId
    return this
  }

  load(sessionId) {
    this.sessionId = sessionId
    return this.agent.request('session/load', { sessionId, cwd: this.cwd, mcpServers: [] })
  }

  /** Resolves with the stop reason. */
  async prompt(text, ...blocks) {
    const prompt = [{ type: 'text', text }, ...blocks]
    return (await this.agent.request('session/prompt', { sessionId: this.sessionId, prompt })).stopReason
  }

  cancel() {
    return this.agent.notify('session/cancel', { sessionId: this.sessionId })
  }

  async quit() {
    this.process.stdin.end()
    return (await once(this.process, 'exit'))[0]
  }

  all(kind) {
    return this.updates.filter(({ sessionUpdate }) => sessionUpdate === kind)
  }

  get prompts() {
    return this.all('user_message_chunk').map(({ content }) => content.text.trim())
  }

  get text() {
    return this.all('agent_message_chunk').reduce((text, { content }) => text + (content.text ?? ''), '')
  }

  until(test) {
    return whenever(this.events, 'change', test)
  }

  sees(text) {
    return this.until(() => this.text.includes(text))
  }

  request(n = 1) {
    return this.until(() => this.requests[n - 1])
  }
}
