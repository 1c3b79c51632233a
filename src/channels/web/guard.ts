import { hash, timingSafeEqual } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import type { ListenerSettings } from './settings.js'

export interface Refusal {
  status: 400 | 401 | 403
  error: string
}

export interface Visit {
  headers: IncomingHttpHeaders
  queryToken: unknown
  /** The route needs no token, as it tells and does nothing. */
  open: boolean
}

const HOST = /^(\[[0-9a-f:.]+\]|[\w.-]+)(?::\d{1,5})?$/i

export const isLoopback = (name: string): boolean => /^(localhost\.?|127(\.\d{1,3}){3}|\[::1\]|::1)$/i.test(name)

const digest = (text: string): Buffer => hash('sha256', text, 'buffer')

/**
 * Who gets in. With a token, whoever has it. Without one, only this machine's own programs and pages: a foreign page
 * can make a browser call a loopback port, but cannot choose the `Origin` and `Host` that it sends.
 */
export class Guard {
  readonly #token: Buffer | undefined
  readonly #settings: ListenerSettings

  constructor(token: string | undefined, settings: ListenerSettings) {
    this.#token = token ? digest(token) : undefined
    this.#settings = settings
  }

  refusalOf({ headers, queryToken, open }: Visit): Refusal | undefined {
    const host = headers.host?.toLowerCase() ?? ''
    const name = HOST.exec(host)?.[1]
    if (!name) return { status: 400, error: 'The Host header is missing or malformed.' }
    if (this.#token) {
      const bearer = /^bearer\s+(.+)$/i.exec(headers.authorization ?? '')?.[1]
      return open || this.#isToken(bearer) || this.#isToken(queryToken)
        ? undefined
        : { status: 401, error: 'Unauthorized' }
    }

    const { allowedHosts } = this.#settings
    if (!isLoopback(name) && !allowedHosts.includes(name) && !allowedHosts.includes(host)) {
      return { status: 403, error: `The host "${name}" is not allowed. Set a token, or add it to allowedHosts.` }
    }
    // An image or a link on a foreign page comes with no Origin.
    const foreign =
      headers.origin === undefined
        ? !open && headers['sec-fetch-site'] === 'cross-site'
        : !this.#trusts(headers.origin.toLowerCase(), host)
    return foreign
      ? { status: 403, error: 'This origin is not allowed. Set a token, or add it to allowedOrigins.' }
      : undefined
  }

  #isToken(given: unknown): boolean {
    return typeof given === 'string' && timingSafeEqual(digest(given.trim()), this.#token as Buffer)
  }

  #trusts(origin: string, host: string): boolean {
    if (this.#settings.allowedOrigins.includes(origin)) return true
    const authority = /^https?:\/\/(.+)$/.exec(origin)?.[1] ?? ''
    return authority === host || isLoopback(HOST.exec(authority)?.[1] ?? '')
  }
}
