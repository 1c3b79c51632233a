import { Telegram } from 'telegraf'
import type { Opts, Telegram as TypedMethods } from 'telegraf/types'
import type { PlatformContext } from '../messaging/connector.js'
import { withCappedAnswers } from './capped-agent.js'
import { sortFailure } from './failures.js'
import type { TelegramSettings } from './settings.js'

/** telegraf's types end before drafts were added to the Bot API. */
interface Methods extends TypedMethods {
  sendMessageDraft(payload: Opts<'sendMessage'> & { draft_id: number }): true
}

interface CallOptions {
  deadlineMs?: number
  signal?: AbortSignal
}

/** Makes one call of the Bot API. It ends within its deadline, and fails only with a `TelegramFailure`. */
export type Call = <Method extends keyof Methods>(
  method: Method,
  payload: Parameters<Methods[Method]>[0] | Record<string, never>,
  options?: CallOptions,
) => Promise<ReturnType<Methods[Method]>>

export function createCaller({ settings, agentFor }: PlatformContext<TelegramSettings>, usualDeadlineMs: number): Call {
  // Without a closing slash, the last segment of the path would be lost.
  const apiRoot = settings.apiBaseUrl.replace(/\/?$/, '/')
  const client = new Telegram(settings.botToken, { apiRoot })
  // Set afterwards, because the constructor drops the agent of an http:// address.
  client.options.agent = withCappedAnswers(agentFor(apiRoot))

  return async (method, payload, { deadlineMs = usualDeadlineMs, signal } = {}) => {
    // Not AbortSignal.any: on Node 20 it leaks, and lets a timeout be collected before it fires.
    const request = new AbortController()
    const deadline = setTimeout(() => request.abort(new Error(`no answer in ${deadlineMs / 1000} s`)), deadlineMs)
    const stop = (): void => request.abort()
    signal?.addEventListener('abort', stop)
    try {
      signal?.throwIfAborted()
      return await client.callApi(method as never, payload as never, { signal: request.signal as never })
    } catch (error) {
      throw sortFailure(request.signal.reason ?? error, method, settings.botToken)
    } finally {
      clearTimeout(deadline)
      signal?.removeEventListener('abort', stop)
    }
  }
}
