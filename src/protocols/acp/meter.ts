import type * as acp from '@agentclientprotocol/sdk'
import type { Usage } from '../agent.js'
import type { Preset } from './presets.js'

/** Token counts are not part of the stable protocol, so each agent has its own place for them. */
export interface Counted {
  usage?: { totalTokens?: unknown } | null
  _meta?: { quota?: { token_count?: { input_tokens?: number; output_tokens?: number } } } | null
}

/** Works out what each turn of a session has used. */
export class Meter {
  readonly #totalsTokens: boolean
  #sessionTokens = 0
  #sessionUsd: number | undefined
  /** What is in no later turn's figures. Unset until the first turn. */
  #usdBefore: number | undefined
  #callTokens: number | undefined

  constructor(preset: Preset | undefined) {
    this.#totalsTokens = preset?.totalsTokens ?? false
  }

  /** What came before the first turn is a loaded session's past. What comes between two counts in the second. */
  startTurn(): void {
    if (this.#usdBefore === undefined) this.#countAnew()
  }

  onUpdate(update: acp.SessionUpdate): void {
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD') {
      this.#sessionUsd = update.cost.amount
    } else if (update.sessionUpdate === 'agent_message_chunk') {
      // qwen ends each model call with an empty chunk that has its count.
      const tokens = tokensIn(update._meta)
      if (tokens !== undefined) this.#callTokens = (this.#callTokens ?? 0) + tokens
    }
  }

  endTurn(response: Counted | null): Usage {
    const costUsd = this.#sessionUsd && Math.max(0, this.#sessionUsd - (this.#usdBefore ?? 0))
    const callTokens = this.#callTokens
    this.#countAnew()
    const reported = tokensIn(response)
    if (reported === undefined || !this.#totalsTokens) return { tokens: reported ?? callTokens, costUsd }
    const tokens = Math.max(0, reported - this.#sessionTokens)
    this.#sessionTokens = reported
    return { tokens, costUsd }
  }

  #countAnew(): void {
    this.#usdBefore = this.#sessionUsd ?? 0
    this.#callTokens = undefined
  }
}

function tokensIn(counted: Counted | null | undefined): number | undefined {
  const quota = counted?._meta?.quota?.token_count
  const tokens = counted?.usage?.totalTokens ?? (quota && (quota.input_tokens ?? 0) + (quota.output_tokens ?? 0))
  return typeof tokens === 'number' ? tokens : undefined
}
