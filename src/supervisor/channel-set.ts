import { codeOf } from '../base/errors.js'
import type { Wishes } from '../channels/contract.js'
import type { ChannelConfig, Config } from '../config/config.js'
import { type ChannelChild, runsAlike } from './channel-child.js'
import { gatewayStopping } from './restart-policy.js'
import type { Services } from './services.js'
import type { Terminals } from './terminals.js'

/** By their ids. */
export interface ChannelChanges {
  added: string[]
  removed: string[]
  restarted: string[]
}

const idsOf = (channels: ChannelChild[]): string[] => channels.map((channel) => channel.config.id)

/** Keeps the running channels in line with the config. */
export class ChannelSet {
  readonly #services: Services
  readonly #terminals: Terminals
  readonly #createChannel: (config: ChannelConfig) => ChannelChild
  #configured: ChannelChild[]
  #closed = false

  constructor(services: Services, terminals: Terminals, createChannel: (config: ChannelConfig) => ChannelChild) {
    this.#services = services
    this.#terminals = terminals
    this.#createChannel = createChannel
    this.#configured = services.config.channels.map((channel) => createChannel(channel))
  }

  get configured(): ChannelChild[] {
    return this.#configured
  }

  /** With the terminals' channel, once that has had a client. */
  get all(): ChannelChild[] {
    return [...this.#configured, ...this.#terminals.channels]
  }

  start(wishes: Wishes | undefined): Promise<void> {
    return this.#startEach(this.#configured, wishes)
  }

  /** Goes from the config that the channels run with to the current one, and leaves alone those that are the same in both. */
  async catchUp(before: Config): Promise<ChannelChanges> {
    const { config } = this.#services
    const old = this.#configured
    const stale = this.all.filter((channel) => !runsAlike(channel.config.id, before, config))
    // All stop before any starts, as one may take another's port.
    await Promise.all(stale.map((channel) => channel.stop()))
    if (this.#closed) throw gatewayStopping()
    this.#configured = config.channels.map((settings) => {
      const known = old.find((channel) => channel.config.id === settings.id)
      return known ? Object.assign(known, { config: settings }) : this.#createChannel(settings)
    })
    const added = this.#configured.filter((channel) => !old.includes(channel))
    const removed = old.filter((channel) => !this.#configured.includes(channel))
    const restarted = stale.filter((channel) => !removed.includes(channel) && !channel.switchedOff)
    await this.#startEach([...added, ...restarted])
    return { added: idsOf(added), removed: idsOf(removed), restarted: idsOf(restarted) }
  }

  /** From now on none is started. Those that run go on, for the last answers. */
  close(): void {
    this.#closed = true
    this.#terminals.close()
  }

  async stop(): Promise<void> {
    await Promise.all(this.all.map((channel) => channel.stop()))
  }

  /** A port that cannot be had, or a damaged database, stops the start. Any other failure is that channel's alone. */
  async #startEach(channels: ChannelChild[], wishes?: Wishes): Promise<void> {
    const start = async (channel: ChannelChild): Promise<void> => {
      const login = Boolean(this.#services.operator && (wishes?.login || channel.config.forceLogin))
      try {
        await channel.start({ ...wishes, login })
      } catch (error) {
        if (codeOf(error) === 'LISTEN_FAILED' || codeOf(error) === 'STORE_DAMAGED') throw error
      }
    }
    await Promise.all(channels.map(start))
  }
}
