import { posix } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../base/time.js'
import type { Chat } from '../chat/messages.js'
import type { Prompt } from '../protocols/agent.js'
import { ANY_HOST, type HostDisk, type Offer, type Site, type Visit } from '../protocols/hosts.js'
import type { AgentSettings } from '../protocols/settings.js'
import type { Choices } from '../store/bindings.js'
import type { Surroundings } from './surroundings.js'
import type { Line } from './voice.js'

const LOOK_EVERY_MS = 250
/** A gateway that has just started finds its hosts within this time. */
const TELL_AFTER_MS = 2 * SECOND

/** What a placement needs of its session keeper. */
export interface Tenant {
  readonly agent: AgentSettings
  readonly choices: Choices
  readonly storedId: string | undefined
  readonly current: object | undefined
  readonly opening: boolean
  choose(changes: Choices): Promise<void>
}

/** Which host a conversation's agent runs on, and in which of its directories. */
export class Placement {
  readonly #around: Surroundings
  readonly #tenant: Tenant
  readonly #chats: ReadonlySet<Chat>
  readonly #sites = new Map<string, Site>()

  constructor(around: Surroundings, tenant: Tenant, chats: ReadonlySet<Chat>) {
    this.#around = around
    this.#tenant = tenant
    this.#chats = chats
  }

  /** `any` until one is chosen. */
  get host(): string {
    return this.#stored?.host ?? this.#tenant.agent.host ?? ANY_HOST
  }

  /** Relative to the agent's directory on the host. */
  get cwd(): string {
    return this.#stored?.cwd ?? '.'
  }

  /** For a person. */
  get address(): string {
    return `${this.host}:${posix.join(this.offerOf(this.#tenant.agent.id)?.cwd ?? '', this.cwd)}`
  }

  get disk(): HostDisk {
    return this.#around.diskOf(this.host)
  }

  get visit(): Visit {
    return { agentId: this.#tenant.agent.id, cwd: this.cwd, chats: [...this.#chats] }
  }

  /** What its host said of an agent when it was last reached. */
  offerOf(agentId: string): Offer | undefined {
    return this.#sites.get(agentId)?.offer
  }

  /** Nothing, while the host is away. A session or a chosen directory ties the conversation to its host. */
  async find(): Promise<Site | undefined> {
    const { agent } = this.#tenant
    const site = await this.#around.findHost(agent.id, this.#wanted)
    if (!site || agent.id !== this.#tenant.agent.id) return undefined
    this.#sites.set(agent.id, site)
    if (site.host !== this.#stored?.host) await this.moveTo({ host: site.host })
    return site
  }

  async reach(signal: AbortSignal, tell: (line: Line) => void): Promise<Site> {
    for (let waitedMs = 0; ; waitedMs += LOOK_EVERY_MS) {
      signal.throwIfAborted()
      const site = await this.find()
      signal.throwIfAborted()
      if (site) return site
      const [wanted, { id }] = [this.#wanted, this.#tenant.agent]
      if (waitedMs === TELL_AFTER_MS)
        tell((say) => (wanted === ANY_HOST ? say.waiting.noHost(id) : say.waiting.hostAway(wanted, id)))
      await sleep(LOOK_EVERY_MS, undefined, { signal })
    }
  }

  /** Puts the files of a prompt where the agent can read them. */
  async deliver(chat: Chat, files: Prompt['files']): Promise<Prompt['files']> {
    const delivered: Prompt['files'] = []
    for (const file of files)
      delivered.push(file.url.startsWith('file:') ? { ...file, pathOnHost: await this.disk.deliver(chat, file) } : file)
    return delivered
  }

  moveTo(place: { host: string; cwd?: string }): Promise<void> {
    const { agent, choices } = this.#tenant
    return this.#tenant.choose({ hosts: { ...choices.hosts, [agent.id]: place } })
  }

  get #wanted(): string {
    const { storedId, current, opening, agent } = this.#tenant
    return storedId || current || opening || this.#stored?.cwd ? this.host : (agent.host ?? ANY_HOST)
  }

  /** Not one that the config has since ruled out. */
  get #stored(): { host: string; cwd?: string } | undefined {
    const { agent, choices } = this.#tenant
    const stored = choices.hosts?.[agent.id]
    return agent.host === ANY_HOST || agent.host === stored?.host ? stored : undefined
  }
}
