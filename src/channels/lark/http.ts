// Not the SDK's `Client`, which has no deadline, keeps a rejected token, and puts credentials into errors and logs.
import { setMaxListeners } from 'node:events'
import { defaultHttpInstance } from '@larksuiteoapi/node-sdk'
import { MAX_ANSWER_BYTES } from '../../base/capped.js'
import { codeOf, messageOf } from '../../base/errors.js'
import type { PlatformContext } from '../messaging/connector.js'
import { addressOf } from './address.js'
import { type LarkFailure, sortRefusal, unreachable } from './failures.js'
import type { LarkSettings } from './settings.js'

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH'

interface RequestOptions {
  body?: object
  token?: string
}

/** Makes one request. It ends within its deadline, and fails only with a `LarkFailure` that holds no credential. */
export type Request = <Answer>(method: Method, path: string, options: RequestOptions) => Promise<Answer>

export function createRequest(context: PlatformContext<LarkSettings>, deadlineMs: number): Request {
  const { settings, signal } = context
  const baseURL = addressOf(settings.domain)
  // Each request in flight listens for the stop.
  setMaxListeners(0, signal)
  const agent = context.agentFor(baseURL)
  const http = defaultHttpInstance.create({
    baseURL,
    signal,
    httpAgent: agent,
    httpsAgent: agent,
    // The agent has chosen the proxy already.
    proxy: false,
    maxRedirects: 0,
    maxContentLength: MAX_ANSWER_BYTES,
    timeout: deadlineMs,
    timeoutErrorMessage: `no answer in ${deadlineMs / 1000} s`,
    validateStatus: null,
  })

  return async (method, url, { body, token }) => {
    const { status, headers, data } = await http
      .request({ method, url, data: body, headers: token ? bearer(token) : {} })
      .catch((error) => {
        // The original is left behind, since it holds the whole request.
        throw unreachable(messageOf(error) || String(codeOf(error)))
      })
    if (data?.code === 0) return data
    throw (
      refusalIn({ status, headers, data }, token ? { token } : settings) ??
      unreachable(`HTTP ${status} is not its API's answer`)
    )
  }
}

export const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` })

/** What every answer of the API has. */
export interface Envelope {
  code?: number
  msg?: string
}

/** Gives nothing for an answer that is not the API's own. Lark's words may repeat the credential that the call bore. */
export function refusalIn(
  { status, headers, data }: { status: number; headers: Record<string, unknown>; data?: Envelope },
  credential: { token: string } | { appSecret: string },
): LarkFailure | undefined {
  if (typeof data?.code !== 'number' && status !== 429) return undefined
  const ofCredentials = 'appSecret' in credential
  const reason = String(data?.msg).replaceAll(ofCredentials ? credential.appSecret : credential.token, '<secret>')
  const waitSeconds = Number(headers['x-ogw-ratelimit-reset'])
  return sortRefusal({ status, code: data?.code ?? 0, reason, waitSeconds, ofCredentials })
}
