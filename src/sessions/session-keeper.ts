import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf } from '../base/errors.js'
import { succeedsWithin, unlessAborted } from '../base/time.js'
import type { Chat, Show } from '../chat/messages.js'
import type { PastEntry, ToolCall } from '../chat/turn-events.js'
import { chatFolder } from '../media/chat-files.js'
import type { Action } from '../policy/rules.js'
import type { Territory } from '../policy/territory.js'
import type { AgentEvent, AgentSession, ChatTool } from '../protocols/agent.js'
import { type AgentSettings, foldersGrantedTo, scopeOf } from '../protocols/settings.js'
import type { Choices, SessionRef } from '../store/bindings.js'
import type { Surroundings } from './surroundings.js'
import type { Line } from './voice.js'

/** Output names its session but not its turn, so after a cancel the next prompt waits until there has been none for this long. */
const QUIET_AFTER_CANCEL_MS = 500
/** A process that is ended at once is gone within this time. */
const PROMPT_EXIT_MS = 4500

export interface KeeperListener {
  tools(): ChatTool[]
  judge(call: ToolCall): Action
  onEvent(event: AgentEvent): void
  /** Something that whoever waits for the session should know. */
  onNews(line: Line): void
}

/** Holds a conversation's agent session: opens it when it is needed, and never while an earlier one could still run. */
export class SessionKeeper {
  /** The session that the store names. A new one is stored with its first prompt, before which it cannot be loaded. */
  storedId: string | undefined
  choices: Choices = {}
  readonly #around: Surroundings
  readonly #listener: KeeperListener
  readonly #chats = new Set<Chat>()
  readonly #stopped = new AbortController()
  #session: AgentSession | undefined
  #opening: Promise<AgentSession> | undefined
  #recalling: Promise<void> | undefined
  #closing: Promise<void> = Promise.resolve()
  #settling: { done: Promise<void>; heard: boolean } | undefined

  constructor(around: Surroundings, listener: KeeperListener) {
    this.#around = around
    this.#listener = listener
  }

  /** One that the config no longer has falls back to the default. */
  get agent(): AgentSettings {
    const { settings, defaultAgent } = this.#around
    return settings.agents[this.choices.agent ?? defaultAgent] ?? (settings.agents[defaultAgent] as AgentSettings)
  }

  get cwd(): string {
    return this.choices.cwd ?? this.agent.cwd
  }

  get scope(): string {
    return scopeOf(this.agent, this.cwd)
  }

  get show(): Show {
    return { ...this.agent.show, ...this.choices.show }
  }

  /** The session, if it could take a prompt right now. */
  get ready(): AgentSession | undefined {
    return this.#session?.usable && !this.#settling ? this.#session : undefined
  }

  get current(): AgentSession | undefined {
    return this.#session?.usable ? this.#session : undefined
  }

  get territory(): Territory {
    const { closedPaths, mediaRoot } = this.#around.settings
    const granted = [...this.#chats].map((chat) => chatFolder(mediaRoot, chat))
    return { cwd: this.cwd, closed: closedPaths, granted: [...granted, ...foldersGrantedTo(this.agent, closedPaths)] }
  }

  async load(): Promise<void> {
    const { store, conversation } = this.#around
    this.choices = await store.bindings.choicesOf(conversation)
    this.storedId = await store.bindings.sessionOf(conversation, this.scope)
  }

  /** Another agent or directory means another session: the one that it had there before, if any. */
  async choose(changes: Choices): Promise<void> {
    const [before, scopeBefore] = [this.choices, this.scope]
    this.choices = { ...before, ...changes }
    try {
      await this.#around.store.bindings.saveChoices(this.#around.conversation, this.choices, this.scope)
    } catch (error) {
      this.choices = before
      throw error
    }
    if (this.scope === scopeBefore) return
    await this.#opening?.catch(() => {})
    this.discard()
    await this.load()
  }

  refTo(sessionId: string): SessionRef {
    return { scope: this.scope, sessionId, cwd: this.cwd }
  }

  /** Lets the agent read the files that a chat has sent. */
  admit(chat: Chat): void {
    this.#chats.add(chat)
  }

  /** An opening goes on when its caller loses interest, and the next caller joins it. */
  open(): Promise<AgentSession> {
    // A recall has no fallback, so one that fails says nothing about this.
    if (this.#recalling) return this.#recalling.then(() => this.open())
    return this.#opening ?? this.#track(this.#open())
  }

  /** Loads the stored session to learn its past, unless it is in use already. */
  async recall(): Promise<PastEntry[] | undefined> {
    if (this.#opening || this.#session || !this.storedId) return undefined
    const recalled = this.#track(this.#prepare().then(() => this.#request(this.storedId, true)))
    const done = (): void => {
      this.#recalling = undefined
    }
    this.#recalling = recalled.then(done, done)
    return (await recalled).past
  }

  /** After a cancelled turn: drops what still trickles in, and the session too if that does not stop. */
  settle(): void {
    const deadline = performance.now() + this.#around.settings.cancelGraceMs
    const untilQuiet = async (): Promise<void> => {
      await sleep(QUIET_AFTER_CANCEL_MS)
      if (!settling.heard) return
      settling.heard = false
      return performance.now() < deadline ? untilQuiet() : this.discard()
    }
    const settling = { heard: false, done: untilQuiet() }
    this.#settling = settling
    void settling.done.then(() => {
      if (this.#settling === settling) this.#settling = undefined
    })
  }

  /** Lets go of the session, by force if it is in a turn. */
  discard(): void {
    if (this.#session) this.#closing = this.#session.close()
    this.#session = undefined
  }

  async close(): Promise<void> {
    this.#stopped.abort()
    await this.#opening?.catch(() => {})
    this.discard()
    await this.#closing
  }

  #track(opening: Promise<AgentSession>): Promise<AgentSession> {
    const keep = async (): Promise<AgentSession> => {
      try {
        this.#session = await opening
        return this.#session
      } finally {
        this.#opening = undefined
      }
    }
    this.#opening = keep()
    return this.#opening
  }

  async #open(): Promise<AgentSession> {
    await this.#settling?.done
    if (this.#session?.usable) return this.#session
    await this.#prepare()
    const { storedId } = this
    return this.#request(storedId).catch(async (error) => {
      if (!storedId || codeOf(error) !== 'SESSION_UNAVAILABLE') throw error
      const fresh = await this.#request(undefined)
      this.#listener.onNews((say) => say.turn.sessionLost(storedId, this.#around.redactor.redact(messageOf(error))))
      return fresh
    })
  }

  async #prepare(): Promise<void> {
    this.discard()
    if (!(await succeedsWithin(this.#closing, PROMPT_EXIT_MS))) this.#listener.onNews((say) => say.waiting.oldProcess)
    await this.#closing
    const slot = this.#around.acquireSlot(() => this.#listener.onNews((say) => say.waiting.noRoom))
    await unlessAborted(slot, this.#stopped.signal)
  }

  async #request(sessionId: string | undefined, recall = false): Promise<AgentSession> {
    const agent = await this.#around.agent(this.agent.id)
    this.#stopped.signal.throwIfAborted()
    return agent.open({
      sessionId,
      recall,
      options: this.choices.options?.[this.agent.id] ?? {},
      tools: this.#listener.tools(),
      signal: this.#stopped.signal,
      territory: () => this.territory,
      judge: (call) => this.#listener.judge(call),
      onDownload: () => this.#listener.onNews((say) => say.waiting.download(this.agent.label)),
      onEvent: (event) => this.#onEvent(event),
    })
  }

  #onEvent(event: AgentEvent): void {
    if (!this.#settling) this.#listener.onEvent(event)
    else if (event.type === 'permission') event.answer(false)
    else if (event.type !== 'activity') this.#settling.heard = true
  }
}
