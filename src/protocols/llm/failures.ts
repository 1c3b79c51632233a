// Sorts what goes wrong with a request by what to do next.
import { APICallError } from '@ai-sdk/provider'
import { GatewayError } from '../../base/errors.js'
import { Redactor } from '../../base/redactor.js'
import { excerpt } from '../../base/text.js'
import { MINUTE, SECOND } from '../../base/time.js'
import type { Phrases } from '../../chat/phrases/index.js'
import type { LlmSettings } from '../settings.js'
import { addressOf } from './formats.js'

const MAX_RETRIES = 2
/** Rather than hold a chat for longer, the turn fails and says when to come back. */
const LONGEST_WAIT_MS = 5 * MINUTE
const TOO_LONG =
  /context[ _](length|window|size)|prompt is too long|too many tokens|maximum number of tokens|input length/i

/** How long to wait before the request is made again, or `undefined` if it should not be. */
export function retryDelay(error: unknown, retries: number): number | undefined {
  if (!APICallError.isInstance(error) || !error.isRetryable || retries >= MAX_RETRIES) return undefined
  const delay = retryAfter(error) ?? SECOND * 2 ** retries
  return delay <= LONGEST_WAIT_MS ? delay : undefined
}

function retryAfter({ responseHeaders }: APICallError): number | undefined {
  const header = responseHeaders?.['retry-after'] ?? ''
  const ms = /^[\d.]+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now()
  return Number.isNaN(ms) ? undefined : Math.max(0, ms)
}

export function explain(error: unknown, settings: LlmSettings, say: Phrases['llm']): GatewayError {
  if (error instanceof GatewayError) return error
  const { host } = addressOf(settings)
  // Some services quote the key. It is masked before the words are cut, or half of it could stay.
  const words = excerpt(new Redactor([settings.apiKey ?? '']).redact(wordsOf(error)), 400)
  const failure = (code: string, what: string): GatewayError => new GatewayError(code, `${what} (${words})`)
  if (!APICallError.isInstance(error) || error.statusCode === 200) return failure('LLM_CUT', say.cut(host))

  const { statusCode: status } = error
  if (!status) return failure('LLM_UNREACHABLE', say.unreachable(host))
  const answered = (advice?: string): string => say.answered(host, status, advice)
  if (status === 401 || status === 403) return failure('LLM_KEY_REJECTED', answered(say.checkKey))
  if (status === 404) return failure('LLM_NOT_FOUND', answered(say.checkModel))
  if (status === 429)
    return failure('LLM_RATE_LIMITED', answered(say.limited(Math.ceil((retryAfter(error) ?? 0) / SECOND))))
  if (status === 413 || TOO_LONG.test(words)) return failure('LLM_CONTEXT_FULL', answered(say.tooLong))
  return failure('LLM_REFUSED', answered())
}

/** An error inside a stream arrives as the API's own object. */
function wordsOf(error: unknown): string {
  const { message, error: inner } = Object(error)
  return String(message ?? inner?.message ?? JSON.stringify(error))
}
