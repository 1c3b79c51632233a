import { DisconnectReason } from '@whiskeysockets/baileys'
import { messageOf } from '../../base/errors.js'
import { type Failure, PlatformError } from '../messaging/connector.js'

export const VERSION_REFUSED = 405
const ACCOUNT_RESTRICTED = 463
const TOO_MANY_REQUESTS = 429
/** WhatsApp names no time to wait. */
const RATE_LIMIT_PAUSE_MS = 10_000

/** Why a connection ended. */
export interface Closing {
  code?: number
  cause: string
}

/** The library's errors are Boom errors. */
type LibraryError = { output?: { statusCode?: number }; data?: unknown } | undefined

export const closingOf = (error: unknown): Closing => ({
  code: (error as LibraryError)?.output?.statusCode,
  cause: messageOf(error),
})

export const needsLogin = (channelId: string, cause: string): PlatformError =>
  new PlatformError({ type: 'needs-login' }, `${cause} Run "tia-gateway login ${channelId}" to link a phone.`)

export const needsOperator = (message: string): PlatformError => new PlatformError({ type: 'needs-operator' }, message)

/** The error for a closing that reconnecting cannot cure. 500, named `badSession`, is only a catch-all. */
export function lastingFailure({ code }: Closing, channelId: string): PlatformError | undefined {
  const restart = `run "tia-gateway channel start ${channelId}"`
  switch (code) {
    case DisconnectReason.loggedOut:
      return unlinked(channelId)
    case DisconnectReason.multideviceMismatch:
      return needsOperator(`WhatsApp does not let this account use linked devices. Update the app, then ${restart}.`)
    case DisconnectReason.forbidden:
      return needsOperator(`WhatsApp refuses this account, which may be banned. Check the phone, then ${restart}.`)
    case DisconnectReason.connectionReplaced:
      // Reconnecting would make the two evict each other for ever.
      return needsOperator(`Another program has connected with this WhatsApp login. Stop it, then ${restart}.`)
    case VERSION_REFUSED:
      return needsOperator(
        `WhatsApp refuses our client version. Set "version" of channel "${channelId}" to that of WhatsApp Web, or update tia-gateway.`,
      )
    default:
      return undefined
  }
}

export const unlinked = (channelId: string): PlatformError =>
  needsLogin(channelId, `Channel "${channelId}" was unlinked from WhatsApp.`)

export const refusal = (code: number): PlatformError =>
  new PlatformError(sortRefusal(code), `WhatsApp did not take the message (error ${code}).`)

function sortRefusal(code: number): Failure {
  // Retries prolong a restriction, but an account may still answer those who write to it.
  if (code === ACCOUNT_RESTRICTED) return { type: 'wait-for-user' }
  if (code === TOO_MANY_REQUESTS) return { type: 'rate-limited', retryAfterMs: RATE_LIMIT_PAUSE_MS }
  return { type: code >= 400 && code < 500 ? 'refused' : 'retry' }
}

/** A query that was refused on the way, such as for a group we have left, has the server's code as its `data`. */
export function sendFailure(error: unknown): PlatformError {
  const code = (error as LibraryError)?.data
  if (typeof code === 'number') return refusal(code)
  return new PlatformError({ type: 'retry' }, `WhatsApp did not acknowledge the message: ${messageOf(error)}`)
}
