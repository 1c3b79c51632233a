import type { MessagePort } from 'node:worker_threads'
import { Link } from '../actors/link.js'
import { Parent } from '../actors/parent.js'
import { methodsByName } from '../actors/peer.js'
import { toErrorData } from '../base/errors.js'
import { type Deferred, deferred } from '../base/promises.js'
import { Redactor } from '../base/redactor.js'
import { HOUR } from '../base/time.js'
import { type ChatOutput, channelOf, outputCoalescing } from '../chat/messages.js'
import type { Agent } from '../protocols/agent.js'
import type { HostDisk, Site } from '../protocols/hosts.js'
import { createAgent, createHostedAgent } from '../protocols/registry.js'
import { type AcpSettings, type AgentSettings, scopeOf } from '../protocols/settings.js'
import type { AgentPipe } from '../protocols/transport.js'
import type { ListedSession } from '../store/chat-list.js'
import { type RemoteStore, remoteStore } from '../store/remote.js'
import { PATIENCE_MS, type SessionSettings, type SessionSupervisorSide, type SessionThreadSide } from './contract.js'
import { Conversation } from './conversation.js'
import { LocalTransport } from './local-transport.js'
import type { Surroundings } from './surroundings.js'

/** A thread that carries conversations and their connections to agents. */
export class SessionThread {
  readonly #settings: SessionSettings
  readonly #supervisor: Parent<SessionThreadSide, SessionSupervisorSide>
  readonly #store: RemoteStore
  readonly #transport: LocalTransport
  readonly #redactor: Redactor
  readonly #conversations = new Map<number, Conversation>()
  readonly #slotWaits = new Map<number, Deferred<void>>()
  readonly #agents = new Map<string, Promise<Agent>>()
  readonly #channels = new Map<string, Link<ChatOutput, never>>()

  constructor(settings: SessionSettings) {
    this.#settings = settings
    this.#supervisor = new Parent(settings.logLevel, {
      receive: (message) => this.#receive(message),
      api: {
        stopConversation: (id, graceMs) => this.#stop(id, graceMs),
        drain: (id) => this.#drain(id, PATIENCE_MS),
        recall: async (id) =>
          this.#conversations.get(id)?.mailbox.ask<void>((reply) => ({ type: 'recall', reply }), HOUR),
        listSessions: (channelId) => this.#listSessions(channelId),
        describe: (id) => this.#conversations.get(id)?.details ?? {},
        inspect: () => Object.fromEntries([...this.#conversations].map(([id, { state }]) => [id, state])),
      },
    })
    this.#supervisor.reportLoaded()
    this.#store = remoteStore(this.#supervisor.remote.store)
    this.#transport = new LocalTransport(this.#supervisor, settings.socketFolder)
    this.#redactor = new Redactor(settings.secrets)
  }

  #receive(message: SessionThreadSide['message']): void {
    switch (message.type) {
      case 'channel-linked':
        return this.#link(message.channelId, message.port)
      case 'start':
        return this.#start(message)
      case 'arrived':
      case 'wake':
      case 'members-changed':
        return this.#conversations.get(message.conversation)?.mailbox.tell(message)
      case 'slot-granted':
        return this.#slotWaits.get(message.conversation)?.resolve()
      case 'keep-warm':
        if (this.#settings.agents[this.#settings.defaultAgent]?.host) return
        return void this.#agent(this.#settings.defaultAgent).then((agent) => agent.keepWarm(message.warm))
      case 'secrets':
        for (const secret of message.secrets) this.#redactor.add(secret)
        return
      case 'agent-exited':
      case 'agent-recalled':
        return this.#transport.onNews(message)
    }
  }

  #link(channelId: string, port: MessagePort): void {
    const link = new Link<ChatOutput, never>(port, () => {}, outputCoalescing)
    port.once('close', () => link.close())
    this.#channels.set(channelId, link)
    for (const { mailbox } of this.#conversations.values()) mailbox.tell({ type: 'channel-restarted', channelId })
  }

  #start({ conversation, name, dossier }: Extract<SessionThreadSide['message'], { type: 'start' }>): void {
    const around: Surroundings = {
      conversation,
      defaultAgent: this.#defaultAgentOf(channelOf(dossier.openedBy)),
      settings: this.#settings,
      store: this.#store,
      log: this.#supervisor.log({ actor: name }),
      redactor: this.#redactor,
      agent: (id, site) => this.#agent(id, site),
      findHost: (agentId, wanted) => this.#supervisor.remote.findHost(conversation, agentId, wanted),
      makeRoomOn: this.#supervisor.remote.makeRoomOn,
      diskOf: (host) => this.#diskOf(host),
      acquireSlot: (onFull) => this.#acquireSlot(conversation, onFull),
      takeTurn: this.#supervisor.remote.takeTurn,
      // On a full disk, it waits for room.
      finish: this.#supervisor.within(PATIENCE_MS).finish,
      show: (output) => this.#channels.get(channelOf(output.chat))?.tell(output),
    }
    const onCrash = (error: unknown): void =>
      this.#supervisor.tell({ type: 'conversation-crashed', conversation, error: toErrorData(error) })
    this.#conversations.set(conversation, new Conversation(around, dossier, onCrash))
  }

  async #drain(id: number, graceMs: number): Promise<void> {
    const conversation = this.#conversations.get(id)
    // One that has crashed cannot answer, and is disposed of all the same.
    await conversation?.mailbox.ask<void>((reply) => ({ type: 'stop', graceMs, reply }), graceMs + HOUR).catch(() => {})
  }

  async #stop(id: number, graceMs: number): Promise<void> {
    await this.#drain(id, graceMs)
    await this.#conversations.get(id)?.dispose()
    this.#conversations.delete(id)
    this.#slotWaits.delete(id)
  }

  async #acquireSlot(conversation: number, onFull: () => void): Promise<void> {
    const granted = deferred()
    this.#slotWaits.set(conversation, granted)
    const answer = await this.#supervisor.remote.requestSlot(conversation)
    if (answer === 'full') onFull()
    if (answer !== 'granted') await granted.promise
    this.#slotWaits.delete(conversation)
  }

  #agent(id: string, site?: Site): Promise<Agent> {
    const settings = this.#settings.agents[id] as AgentSettings
    const key = JSON.stringify([id, site])
    const log = this.#supervisor.log({ agent: id })
    const onHost = (host: string, toolsUrl: string): Promise<AgentPipe> =>
      this.#transport.start(id, undefined, { host, toolsUrl })
    const agent =
      this.#agents.get(key) ??
      (site
        ? createHostedAgent(settings as AcpSettings, site.offer, onHost.bind(undefined, site.host), log)
        : createAgent(settings, this.#transport.start, this.#store.llmSessions, log))
    this.#agents.set(key, agent)
    return agent
  }

  #diskOf(host: string): HostDisk {
    const { onHost } = this.#supervisor.within(HOUR)
    return methodsByName(
      (method) =>
        (...args: unknown[]) =>
          onHost(host, method as keyof HostDisk, args),
    )
  }

  #defaultAgentOf(channelId: string): string {
    return this.#settings.channelAgents[channelId] ?? this.#settings.defaultAgent
  }

  async #listSessions(channelId: string): Promise<ListedSession[]> {
    const settings = this.#settings.agents[this.#defaultAgentOf(channelId)] as AgentSettings
    if (settings.host) return []
    const sessions = await (await this.#agent(settings.id)).list(settings.cwd)
    return (sessions ?? []).map(({ sessionId, title, updatedAt }) => ({
      scope: scopeOf(settings, settings.cwd),
      cwd: settings.cwd,
      sessionId,
      title,
      updatedAt: Date.parse(updatedAt ?? '') || undefined,
    }))
  }
}
