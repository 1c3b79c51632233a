// The gateway as an ACP agent on standard input and output. An ACP session is a seat in a conversation.
import { Readable, Writable } from 'node:stream'
import type * as acp from '@agentclientprotocol/sdk'
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk'
import { messageOf } from '../../base/errors.js'
import { VERSION } from '../../base/version.js'
import type { Chat } from '../../chat/messages.js'
import { commandMenu } from '../../sessions/commands/table.js'
import type { CommonOptions } from '../options.js'
import { type Ask, reach, storeOf } from '../running.js'
import { answerIn } from '../seat/answers.js'
import { replay } from '../seat/past.js'
import { Seat } from '../seat/seat.js'
import { EditorView } from './editor-view.js'
import { STOP_REASONS, toMessage } from './translate.js'

const LISTED = 100
const REPLAYED_TURNS = 200
const INTERNAL_ERROR = -32603
const NOT_FOUND = -32002

const INTRODUCTION: acp.InitializeResponse = {
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: 'tia-gateway', version: VERSION },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, audio: true, embeddedContext: true },
    sessionCapabilities: { list: {}, close: {} },
  },
}

const sessionIdOf = (conversation: number): string => `conversation-${conversation}`

/** The SDK hides the message of any other error. */
const explained = <Result>(work: Promise<Result>): Promise<Result> =>
  work.catch((error) => {
    throw error instanceof RequestError ? error : new RequestError(INTERNAL_ERROR, messageOf(error))
  })

class Sessions {
  readonly #options: CommonOptions
  readonly #open = new Map<string, { seat: Seat; view: EditorView }>()
  #ask: Ask | undefined

  constructor(options: CommonOptions) {
    this.#options = options
  }

  async create(editor: acp.AgentContext, target: Chat | undefined, cwd: string): Promise<acp.NewSessionResponse> {
    const seat = await Seat.take(await this.#gateway(), 'editor', { target, turns: 0 })
    const plain = sessionIdOf(seat.seating.conversation)
    const sessionId = this.#open.has(plain) ? `${plain}.${seat.chat.slice(-8)}` : plain
    const view = this.#add(editor, sessionId, seat)
    if (!target) this.#moveTo(cwd, seat, view).catch(() => {})
    return { sessionId }
  }

  /** If the gateway refuses the directory, the agent works in another than the editor shows, so that is said. */
  async #moveTo(cwd: string, seat: Seat, view: EditorView): Promise<void> {
    const { note } = await seat.command(`/cd ${cwd}`)
    const choices = await storeOf(await this.#gateway()).bindings.choicesOf(seat.seating.conversation)
    if (note && !choices.cwd) view.notice(`${note} The agent works in the gateway's own directory instead.`)
  }

  async load(editor: acp.AgentContext, sessionId: string): Promise<acp.LoadSessionResponse> {
    const target = Number(/^conversation-(\d+)/.exec(sessionId)?.[1])
    if (!target) throw new RequestError(NOT_FOUND, `There is no session "${sessionId}".`)
    await this.close(sessionId)
    const seat = await Seat.take(await this.#gateway(), 'editor', { target, turns: REPLAYED_TURNS })
    replay(this.#add(editor, sessionId, seat), seat.seating.past)
    return {}
  }

  async list(): Promise<acp.ListSessionsResponse> {
    const recent = await storeOf(await this.#gateway()).seats.recent(LISTED)
    return {
      sessions: recent.map(({ conversation, title, cwd, updatedAt }) => ({
        sessionId: sessionIdOf(conversation),
        title,
        cwd: cwd ?? process.cwd(),
        updatedAt: new Date(updatedAt).toISOString(),
      })),
    }
  }

  async prompt({ sessionId, prompt }: acp.PromptRequest): Promise<acp.PromptResponse> {
    const session = this.#open.get(sessionId)
    if (!session) throw new RequestError(NOT_FOUND, `The session "${sessionId}" is not open. Load it first.`)
    const { text, files } = toMessage(prompt)
    session.view.notePrompt()
    const { seat } = session
    const answer = files.length === 0 && answerIn(text, seat.question)
    const { outcome, note } = await (answer ? seat.answer(answer) : seat.say(text, files))
    if (outcome === 'failed') throw new RequestError(INTERNAL_ERROR, note ?? 'The turn failed.')
    return { stopReason: STOP_REASONS[outcome] ?? 'end_turn' }
  }

  cancel(sessionId: string): void {
    void this.#open.get(sessionId)?.seat.cancel()
  }

  async close(sessionId: string): Promise<acp.CloseSessionResponse> {
    const session = this.#open.get(sessionId)
    this.#open.delete(sessionId)
    await session?.seat.leave()
    return {}
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((sessionId) => this.close(sessionId)))
  }

  /** Looked for at need, so that an editor can start before the gateway, and show why a session fails. */
  async #gateway(): Promise<Ask> {
    this.#ask ??= await reach(this.#options)
    return this.#ask
  }

  #add(editor: acp.AgentContext, sessionId: string, seat: Seat): EditorView {
    const view = new EditorView(editor, sessionId, seat)
    this.#open.set(sessionId, { seat, view })
    // An editor drops updates that come before the response that names their session.
    setImmediate(() => {
      view.update({ sessionUpdate: 'available_commands_update', availableCommands: commandMenu('en') })
      seat.watch(view)
    })
    return view
  }
}

export async function serveAcp(target: Chat | undefined, options: CommonOptions): Promise<void> {
  const sessions = new Sessions(options)
  const connection: acp.AgentConnection = agent({ name: 'tia-gateway' })
    .onRequest('initialize', () => INTRODUCTION)
    .onRequest('session/new', ({ params }) => explained(sessions.create(connection.client, target, params.cwd)))
    .onRequest('session/load', ({ params }) => explained(sessions.load(connection.client, params.sessionId)))
    .onRequest('session/list', () => explained(sessions.list()))
    .onRequest('session/prompt', ({ params }) => sessions.prompt(params))
    .onRequest('session/close', ({ params }) => sessions.close(params.sessionId))
    .onNotification('session/cancel', ({ params }) => sessions.cancel(params.sessionId))
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>))
  await connection.closed
  await sessions.closeAll()
}
