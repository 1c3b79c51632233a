// Calls the open API as the app, with a token that is renewed when it is due or rejected.
import type { PlatformContext } from '../messaging/connector.js'
import { around } from './failures.js'
import type { Method, Request } from './http.js'
import type { LarkSettings } from './settings.js'

/** `path` is what follows "/open-apis/". */
export type Call = <Answer>(method: Method, path: string, body?: object) => Promise<Answer>

/** Runs `attempt` with the app's token, and once more with a new one if Lark rejects that. */
export type WithToken = <T>(attempt: (token: string) => Promise<T>) => Promise<T>

const RENEW_EARLY_MS = 180_000

interface Token {
  value: string
  renewAt: number
}

export const createCaller =
  (withToken: WithToken, request: Request): Call =>
  (method, path, body) =>
    withToken((token) => request(method, `/open-apis/${path}`, { body, token }))

export function keepToken({ settings, addSecret }: PlatformContext<LarkSettings>, request: Request): WithToken {
  let held: Token | undefined
  let renewal: Promise<Token> | undefined

  async function fetchToken(): Promise<Token> {
    const { tenant_access_token: value, expire } = await request<{ tenant_access_token: string; expire: number }>(
      'POST',
      '/open-apis/auth/v3/tenant_access_token/internal',
      { body: { app_id: settings.appId, app_secret: settings.appSecret } },
    )
    addSecret(value)
    held = { value, renewAt: Date.now() + expire * 1000 - RENEW_EARLY_MS }
    return held
  }

  /** Calls that need a new token at the same time share one request for it. */
  function currentToken(rejected?: Token): Token | Promise<Token> {
    if (held && held !== rejected && held.renewAt > Date.now()) return held
    renewal ??= fetchToken().finally(() => {
      renewal = undefined
    })
    return renewal
  }

  return async (attempt) => {
    const token = await currentToken()
    return attempt(token.value).catch(around(['stale-token'], async () => attempt((await currentToken(token)).value)))
  }
}
