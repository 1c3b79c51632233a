// The token, and the one way of calling the gateway with it.
import { recall, remember } from '../storage.js'
import { Store } from '../store.js'
import { boot } from './boot.js'

export const access = new Store<{ token?: string; locked?: 'missing' | 'wrong' }>({})

/** The gateway has answered, and would say the same again. */
export class Refusal extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

export const below = (base: string, ...segments: string[]): string =>
  [base.replace(/\/$/, ''), ...segments.map(encodeURIComponent)].join('/')

export async function callGateway(url: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  const { token } = access.get()
  const headers = new Headers(init.headers)
  // A header cannot carry every character; a query can.
  const fitsHeader = !token || /^[ -~]+$/.test(token)
  if (token && fitsHeader) headers.set('authorization', `Bearer ${token}`)
  const response = await fetch(fitsHeader ? url : `${url}?token=${encodeURIComponent(token)}`, { ...init, headers })
  if (response.ok) return response

  const { status, statusText } = response
  if (status === 401) access.update({ locked: token ? 'wrong' : 'missing' })
  const { error = `${status} ${statusText}` } = await response.json().catch(() => ({}))
  throw status === 401 || status >= 500 ? new Error(error) : new Refusal(status, error)
}

/** A token is saved only once it has worked, so that a stale link does not replace a good one. */
export async function signIn(token: string): Promise<void> {
  access.update({ token })
  await callGateway(below(boot.ssePath, 'auth-probe'))
  remember('token', token)
  access.update({ locked: undefined })
}

export function signInAtStart(): void {
  const address = new URL(location.href)
  const linked = address.searchParams.get('token')?.trim()
  address.searchParams.delete('token')
  history.replaceState(null, '', address)

  const token = linked || recall('token')
  // The page shows a refusal or an outage by itself.
  if (token) signIn(token).catch(() => {})
  else if (boot.requiresToken) access.update({ locked: 'missing' })
}
