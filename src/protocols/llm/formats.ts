// What differs between the APIs. A provider is loaded when it is first used, and is always given its address and key,
// so that it never falls back on the environment.
import type { JSONObject, LanguageModelV3, SharedV3ProviderOptions } from '@ai-sdk/provider'
import { fetchWithProxy } from '../../base/fetch.js'
import type { LlmSettings } from '../settings.js'

const THINKING_BUDGETS = { off: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576 }

/** With `default`, the request says nothing about thinking, which every model accepts. */
export type ThoughtLevel = 'default' | keyof typeof THINKING_BUDGETS
export const THOUGHT_LEVELS = ['default', ...Object.keys(THINKING_BUDGETS)] as ThoughtLevel[]

interface Format {
  defaultUrl: string
  connect(url: URL, apiKey: string, model: string): Promise<LanguageModelV3>
  options(level: ThoughtLevel, model: string): SharedV3ProviderOptions
}

const pathOf = (url: URL): string => url.pathname.replace(/\/+$/, '')
const versioned = (url: URL, version: string): string =>
  url.origin + pathOf(url) + (/\/v\d\w*$/.test(pathOf(url)) ? '' : version)

const openai: Format = {
  defaultUrl: 'https://api.openai.com/v1/responses',
  async connect(url, apiKey, model) {
    const endpoint = new URL(url)
    if (!/\/(chat\/completions|responses)$/.test(pathOf(url))) endpoint.pathname = `${pathOf(url)}/chat/completions`
    const fetch: typeof fetchWithProxy = (_, init) => fetchWithProxy(endpoint, init)
    const connection = { apiKey, baseURL: url.origin, fetch }
    const responses = pathOf(endpoint).endsWith('/responses')
    if (responses || url.hostname === 'api.openai.com') {
      const { createOpenAI } = await import('@ai-sdk/openai')
      return createOpenAI(connection)[responses ? 'responses' : 'chat'](model)
    }
    // Only this provider knows `reasoning_content`, in which DeepSeek and Qwen think.
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    return createOpenAICompatible({ ...connection, name: 'compatible', includeUsage: true }).chatModel(model)
  },
  options(level) {
    const effort = level === 'default' ? {} : { reasoningEffort: level === 'off' ? 'none' : level }
    const summary = level === 'default' || level === 'off' ? {} : { reasoningSummary: 'auto' }
    return { compatible: effort, openai: { ...effort, ...summary, store: false } }
  },
}

/** From 4.6 on, Claude takes an effort instead. */
const TAKES_EFFORT = /claude-[a-z]+-(4-[6-9]|[5-9])\b/

const claude: Format = {
  defaultUrl: 'https://api.anthropic.com',
  async connect(url, apiKey, model) {
    const { createAnthropic } = await import('@ai-sdk/anthropic')
    return createAnthropic({ apiKey, baseURL: versioned(url, '/v1'), fetch: fetchWithProxy })(model)
  },
  options(level, model): SharedV3ProviderOptions {
    if (level === 'default') return {}
    if (level === 'off') return { anthropic: { thinking: { type: 'disabled' } } }
    if (!TAKES_EFFORT.test(model))
      return { anthropic: { thinking: { type: 'enabled', budgetTokens: THINKING_BUDGETS[level] } } }
    return { anthropic: { thinking: { type: 'adaptive' }, effort: level === 'minimal' ? 'low' : level } }
  },
}

const gemini: Format = {
  defaultUrl: 'https://generativelanguage.googleapis.com',
  async connect(url, apiKey, model) {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google')
    return createGoogleGenerativeAI({ apiKey, baseURL: versioned(url, '/v1beta'), fetch: fetchWithProxy })(model)
  },
  options(level, model): SharedV3ProviderOptions {
    if (level === 'default') return {}
    const amount: JSONObject = model.includes('gemini-2')
      ? { thinkingBudget: THINKING_BUDGETS[level] }
      : { thinkingLevel: level === 'off' ? 'minimal' : level === 'xhigh' ? 'high' : level }
    return { google: { thinkingConfig: { ...amount, includeThoughts: level !== 'off' } } }
  },
}

export const FORMATS: Record<LlmSettings['format'], Format> = { openai, claude, gemini }

export const addressOf = ({ baseUrl, format }: LlmSettings): URL => new URL(baseUrl ?? FORMATS[format].defaultUrl)

export type Connect = (model: string) => Promise<LanguageModelV3>

/** One client for each model, whatever the number of sessions: a client builds schemas of its own, which are large. */
export function sharedClients(settings: LlmSettings): Connect {
  const clients = new Map<string, Promise<LanguageModelV3>>()
  return (model) => {
    const client =
      clients.get(model) ?? FORMATS[settings.format].connect(addressOf(settings), settings.apiKey ?? '', model)
    clients.set(model, client)
    return client
  }
}
