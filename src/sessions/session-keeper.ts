import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf } from '../base/errors.js'
import { succeedsWithin, unlessAborted } from '../base/promises.js'
import type { Chat, Show } from '../chat/messages.js'
import type { PastEntry, ToolCall } from '../chat/turn-events.js'
import { chatFolder } from '../media/chat-files.js'
import type { Action } from '../policy/rules.js'
import type { Territory } from '../policy/territory.js'
import type { Agent, AgentEvent, AgentSession, ChatTool } from '../protocols/agent.js'
import { HOST_FULL, HOST_LOST } from '../protocols/hosts.js'
import { type AgentSettings, foldersGrantedTo, scopeOf } from '../protocols/settings.js'
import type { Choices, SessionRef } from '../store/bindings.js'
import type { Dossier } from '../store/dossier.js'
import { Placement } from './placement.js'
import type { Surroundings } from './surroundings.js'
import type { Line } from './voice.js'

/** Output names its session but not its turn, so after a cancel the next prompt waits until there has been none for this long. */
const QUIET_AFTER_CANCEL_MS = 500
/** A process that is ended at once is gone within this time. */
const PROMPT_EXIT_MS = 4500
/** Made once, as every turn that opened a session would otherwise pay for a stack trace that nobody reads. */
const WORK_IS_OVER = new Error('The work that waited for the agent is over.')

export interface KeeperListener {
  tools(): ChatTool[]
  judge(call: ToolCall, fallback?: Action): Action
  onEvent(event: AgentEvent): void
  /** Something that whoever waits for the session should know. */
  onNews(line: Line): void
}

/** Holds a conversation's agent session: opens it when it is needed, and never while an earlier one could still run. */
export class SessionKeeper {
  /** The session that the store names. A new one is stored with its first prompt, before which it cannot be loaded. */
  storedId: string | undefined
  /** Why the open session is not the stored one. It is kept for the first turn, as an opening may outlast its own. */
  loss: Line | undefined
  choices: Choices = {}
  readonly #around: Surroundings
  readonly #listener: KeeperListener
  readonly #chats = new Set<Chat>()
  readonly #stopped = new AbortController()
  readonly #placement: Placement
  #session: AgentSession | undefined
  #opening: Promise<AgentSession> | undefined
  /** Why the opening takes long, if it does. */
  #holdUp: Line | undefined
  #waiting: AbortController | undefined
  #recalling: Promise<void> | undefined
  /** Set once the scope has changed. It goes on even if the command that changed it is cancelled. */
  #leaving: Promise<void> | undefined
  #closing: Promise<void> = Promise.resolve()
  #settling: { done: Promise<void>; heard: boolean } | undefined

  constructor(around: Surroundings, listener: KeeperListener) {
    this.#around = around
    this.#listener = listener
    this.#placement = new Placement(around, this, this.#chats)
  }

  /** One that the config no longer has falls back to the default. */
  get agent(): AgentSettings {
    const { settings, defaultAgent } = this.#around
    const agent =
      settings.agents[this.choices.agent ?? defaultAgent] ?? (settings.agents[defaultAgent] as AgentSettings)
    const offer = agent.host && this.#placement.offerOf(agent.id)
    return offer
      ? { ...agent, label: offer.label, asks: offer.asks, terminalOnlyTools: offer.terminalOnlyTools }
      : agent
  }

  /** Set if the agent runs on another machine, whose paths mean nothing here. */
  get remote(): Placement | undefined {
    return this.agent.host ? this.#placement : undefined
  }

  get cwd(): string {
    return this.remote?.cwd ?? this.choices.cwd ?? this.agent.cwd
  }

  /** The directory, for a person. */
  get address(): string {
    return this.remote?.address ?? this.cwd
  }

  get scope(): string {
    const { remote, cwd } = this
    return scopeOf(this.agent, remote ? `${remote.host}:${cwd}` : cwd)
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

  get opening(): boolean {
    return this.#opening !== undefined
  }

  get territory(): Territory {
    const { closedPaths, mediaRoot } = this.#around.settings
    const granted = [...this.#chats].map((chat) => chatFolder(mediaRoot, chat))
    return { cwd: this.cwd, closed: closedPaths, granted: [...granted, ...foldersGrantedTo(this.agent, closedPaths)] }
  }

  resume({ choices, sessions }: Dossier): void {
    this.choices = choices
    this.storedId = sessions.get(this.scope)
  }

  /** Another agent or directory means another session: the one that it had there before, if any. */
  async choose(changes: Choices): Promise<void> {
    const { store, conversation } = this.#around
    const [before, scopeBefore] = [this.choices, this.scope]
    this.choices = { ...before, ...changes }
    try {
      await store.bindings.saveChoices(conversation, this.choices, this.scope)
    } catch (error) {
      this.choices = before
      throw error
    }
    if (this.scope === scopeBefore) return
    this.#repeatHoldUp()
    const left = this.#leaveScope()
    this.#leaving = left.catch(() => {})
    await left
  }

  refTo(sessionId: string): SessionRef {
    return { scope: this.scope, sessionId, cwd: this.cwd }
  }

  /** Lets the agent read the files that a chat has sent. */
  admit(chat: Chat): void {
    this.#chats.add(chat)
  }

  /** The agent, once the host that it may need is there. */
  async reach(patience = this.#patience()): Promise<Agent> {
    this.#stopped.signal.throwIfAborted()
    const site = await this.remote?.reach(patience, this.#listener.onNews)
    return this.#around.agent(this.agent.id, site)
  }

  /** For when the work that may have been waiting for a host is over. */
  stopWaiting(): void {
    this.#waiting?.abort(WORK_IS_OVER)
    this.#waiting = undefined
  }

  /** An opening goes on when its caller loses interest, and the next caller joins it. */
  async open(patience = this.#patience()): Promise<AgentSession> {
    for (let refusals = 0; ; ) {
      // The wait for a host is no part of the opening, which would hold up a change of agent.
      const agent = await this.reach(patience)
      this.#repeatHoldUp()
      // A recall has no fallback, so one that fails says nothing about this.
      await this.#recalling
      await this.#leaving
      patience.throwIfAborted()
      try {
        return await (this.#opening ?? this.#track(this.#open(agent)))
      } catch (error) {
        if (codeOf(error) === HOST_FULL) await this.#placement.waitForRoom(++refusals, patience, this.#listener.onNews)
        else if (codeOf(error) !== HOST_LOST) throw error
      }
    }
  }

  /** Loads the stored session to learn its past, unless it is in use already. */
  async recall(): Promise<PastEntry[] | undefined> {
    const site = this.storedId && this.remote ? await this.remote.find() : undefined
    if (this.#opening || this.#session || !this.storedId || (this.remote && !site)) return undefined
    const agent = this.#around.agent(this.agent.id, site)
    const recalled = this.#track(this.#prepare().then(async () => this.#request(await agent, this.storedId, true)))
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
    this.stopWaiting()
    await this.#opening?.catch(() => {})
    this.discard()
    await this.#closing
  }

  async #leaveScope(): Promise<void> {
    await this.#opening?.catch(() => {})
    this.discard()
    this.storedId = await this.#around.store.bindings.sessionOf(this.#around.conversation, this.scope)
  }

  #patience(): AbortSignal {
    this.#waiting ??= new AbortController()
    return this.#waiting.signal
  }

  #track(opening: Promise<AgentSession>): Promise<AgentSession> {
    const keep = async (): Promise<AgentSession> => {
      try {
        this.#session = await opening
        return this.#session
      } finally {
        this.#opening = undefined
        this.#holdUp = undefined
      }
    }
    this.#opening = keep()
    return this.#opening
  }

  async #open(agent: Agent): Promise<AgentSession> {
    await this.#settling?.done
    if (this.#session?.usable) return this.#session
    await this.#prepare()
    const { storedId } = this
    this.loss = undefined
    return this.#request(agent, storedId).catch(async (error) => {
      if (!storedId || codeOf(error) !== 'SESSION_UNAVAILABLE') throw error
      const fresh = await this.#request(agent, undefined)
      this.loss = (say) => say.turn.sessionLost(storedId, this.#around.redactor.redact(messageOf(error)))
      return fresh
    })
  }

  async #prepare(): Promise<void> {
    this.discard()
    if (!(await succeedsWithin(this.#closing, PROMPT_EXIT_MS))) this.#onHoldUp((say) => say.waiting.oldProcess)
    await this.#closing
    const slot = this.#around.acquireSlot(() => this.#onHoldUp((say) => say.waiting.noRoom))
    await unlessAborted(slot, this.#stopped.signal)
    this.#holdUp = undefined
  }

  async #request(agent: Agent, sessionId: string | undefined, recall = false): Promise<AgentSession> {
    this.#stopped.signal.throwIfAborted()
    return agent.open({
      sessionId,
      recall,
      options: this.choices.options?.[this.agent.id] ?? {},
      tools: this.#listener.tools(),
      signal: this.#stopped.signal,
      territory: () => this.territory,
      judge: (call, fallback) => this.#listener.judge(call, fallback),
      onDownload: () => this.#onHoldUp((say) => say.waiting.download(this.agent.label)),
      onEvent: (event) => this.#onEvent(event),
    })
  }

  #onHoldUp(line: Line): void {
    this.#holdUp = line
    this.#listener.onNews(line)
  }

  /** For work that joins the wait of a recall, or of work that was cancelled. */
  #repeatHoldUp(): void {
    if (this.#holdUp) this.#listener.onNews(this.#holdUp)
  }

  #onEvent(event: AgentEvent): void {
    if (!this.#settling) this.#listener.onEvent(event)
    else if (event.type === 'permission') event.answer(false)
    else if (event.type !== 'activity') this.#settling.heard = true
  }
}
