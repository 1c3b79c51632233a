import { type Failure, PlatformError } from '../messaging/connector.js'
import type { Endpoint } from './wire.js'

/** What went wrong with a call. It holds none of the server's words, which could echo a token. */
export type Fault =
  | { type: 'timeout' }
  | { type: 'network'; cause: string }
  | { type: 'http'; status: number; retryAfterSeconds: number }
  | { type: 'unreadable' }
  /** Arrives inside an HTTP 200. */
  | { type: 'code'; code: number }

export const SESSION_EXPIRED = -14
const BAD_REQUEST = -1
const DEFAULT_RETRY_AFTER_SECONDS = 30

export class CallError extends PlatformError {
  readonly fault: Fault

  constructor(endpoint: Endpoint, fault: Fault, channelId: string) {
    const failure = sortFault(endpoint, fault)
    super(
      failure,
      failure.type === 'needs-login'
        ? `The WeChat login of channel "${channelId}" has expired or was replaced. ${howToLogIn(channelId)}`
        : `WeChat's ${endpoint} ${describe(fault)}.`,
    )
    this.fault = fault
  }
}

export const howToLogIn = (channelId: string): string => `Run "tia-gateway login ${channelId}" and scan the code.`

function sortFault(endpoint: Endpoint, fault: Fault): Failure {
  if (fault.type === 'code') {
    if (fault.code === SESSION_EXPIRED) return { type: 'needs-login' }
    // One code, -2, stands for a spent budget, a closed window and a burst alike, and retries prolong the last.
    // The user's next message is the only known cure, so unknown codes wait for it too.
    return endpoint === 'sendmessage' && fault.code !== BAD_REQUEST ? { type: 'wait-for-user' } : { type: 'refused' }
  }
  if (fault.type === 'http' && fault.status === 429) {
    return { type: 'rate-limited', retryAfterMs: (fault.retryAfterSeconds || DEFAULT_RETRY_AFTER_SECONDS) * 1000 }
  }
  return { type: 'retry' }
}

function describe(fault: Fault): string {
  switch (fault.type) {
    case 'timeout':
      return 'did not answer in time'
    case 'network':
      return `could not be reached (${fault.cause})`
    case 'http':
      return `answered with HTTP ${fault.status}`
    case 'unreadable':
      return 'answered with something other than JSON'
    case 'code':
      return `failed with code ${fault.code}`
  }
}
