import type * as acp from '@agentclientprotocol/sdk'
import { GatewayError } from '../../base/errors.js'
import type { SessionOption } from '../agent.js'
import { toOption } from './translate.js'

/** The modes in which agents ask before a risky step, most common first. */
const ASKING_MODES = ['default', 'workspace-write', 'ask']

/** `models` is how agents named their models before there were config options. */
export type Opened = Pick<acp.NewSessionResponse, 'modes' | 'configOptions'> & {
  models?: { currentModelId: string; availableModels: { modelId: string; name: string }[] } | null
}

/** A session's mode, model and other options as one list, whichever of ACP's three ways the agent offers them in. */
export class SessionOptions {
  readonly #agent: acp.ClientConnection['agent']
  readonly #sessionId: string
  #configured: SessionOption[] = []
  #older: SessionOption[] = []

  constructor(agent: acp.ClientConnection['agent'], sessionId: string) {
    this.#agent = agent
    this.#sessionId = sessionId
  }

  get all(): SessionOption[] {
    const isConfigured = ({ category }: SessionOption): boolean => this.#configured.some((o) => o.category === category)
    return [...this.#configured, ...this.#older.filter((option) => !isConfigured(option))]
  }

  onOpened({ modes, models, configOptions }: Opened): void {
    if (configOptions) this.onConfigOptions(configOptions)
    if (modes) {
      const choices = modes.availableModes.map(({ id, name }) => ({ value: id, name }))
      this.#older.push({ id: 'mode', name: 'Mode', category: 'mode', value: modes.currentModeId, choices })
    }
    if (models) {
      const choices = models.availableModels.map(({ modelId, name }) => ({ value: modelId, name }))
      this.#older.push({ id: 'model', name: 'Model', category: 'model', value: models.currentModelId, choices })
    }
  }

  onConfigOptions(options: acp.SessionConfigOption[]): void {
    this.#configured = options.map(toOption)
  }

  onMode(modeId: string): void {
    const mode = this.#inCategory('mode')
    if (mode) mode.value = modeId
  }

  /** Some agents start in a mode that runs commands unasked, and some go back to it when a session is loaded. */
  async enterMode(configured: string | undefined): Promise<void> {
    const mode = this.#inCategory('mode')
    const offered = mode?.choices.map(({ value }) => value) ?? []
    if (configured && !offered.includes(configured)) {
      const modes = offered.join(', ') || 'none'
      throw new GatewayError(
        'MODE_UNKNOWN',
        `The config asks for the mode "${configured}", but the agent has: ${modes}.`,
      )
    }
    const wanted = configured ?? ASKING_MODES.find((id) => offered.includes(id))
    if (mode && wanted && wanted !== mode.value) await this.set(mode, wanted)
  }

  /** The model goes first, as the other options can depend on it. */
  async restore(chosen: Record<string, string>): Promise<void> {
    for (const category of new Set(['model', ...Object.keys(chosen)])) {
      const [option, value] = [this.#inCategory(category), chosen[category]]
      if (value && option?.value !== value && option?.choices.some((choice) => choice.value === value))
        await this.set(option, value)
    }
  }

  async set(option: SessionOption, value: string): Promise<void> {
    const sessionId = this.#sessionId
    if (this.#configured.includes(option)) {
      const response = await this.#agent.request('session/set_config_option', { sessionId, configId: option.id, value })
      if (response?.configOptions) return this.onConfigOptions(response.configOptions)
    } else if (option.category === 'mode') {
      await this.#agent.request('session/set_mode', { sessionId, modeId: value })
    } else {
      await this.#agent.request('session/set_model', { sessionId, modelId: value })
    }
    option.value = value
  }

  #inCategory(category: string): SessionOption | undefined {
    return this.all.find((option) => option.category === category)
  }
}
