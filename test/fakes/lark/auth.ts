// The app's credentials and its tokens.
import { Refusal, Violation } from './refusals.js'

export const APP = { id: 'cli_a1b2c3d4e5f60718', secret: 'FakeLarkSecret0123456789abcdefgh' }
/** How every token and every ticket of a socket begins, so that one search finds any of them. */
export const TOKEN_START = 't-fakeLarkToken'
export const TICKET_START = 'fakeLarkTicket'

export function createAuth(now, tokenSeconds) {
  const expiries = new Map()
  let issued = 0
  let revoked = false

  const accepts = (id, secret) => id === APP.id && secret === APP.secret && !revoked

  return {
    accepts,
    issue({ body: { app_id, app_secret } }) {
      if (app_id !== APP.id) throw new Refusal(10003, 'invalid param', { status: 200 })
      if (!accepts(app_id, app_secret)) throw new Refusal(10014, 'app secret invalid', { status: 200 })
      const token = `${TOKEN_START}${++issued}`
      expiries.set(token, now() + tokenSeconds * 1000)
      return { tenant_access_token: token, expire: tokenSeconds }
    },
    checkBearer(header = '') {
      const [, token] = /^Bearer (.+)$/.exec(header) ?? []
      if (!token) throw new Violation(99991661, 'Missing access token for authorization')
      if (!(expiries.get(token) > now())) throw new Refusal(99991663, `Invalid access token: ${token}`)
    },
    revoke() {
      revoked = true
      expiries.clear()
    },
  }
}
