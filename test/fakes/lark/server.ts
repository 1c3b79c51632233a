// The HTTP side of the open API.

import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { listenOnLoopback } from '../../support/loopback.js'
import { readForm } from '../files.js'
import { invalid, Refusal, Violation } from './refusals.js'

const MESSAGE = '/open-apis/im/v1/messages/(?<id>[^/]+)'
const CARD = '/open-apis/cardkit/v1/cards/(?<id>[^/]+)'
const ROUTES = {
  token: 'POST /open-apis/auth/v3/tenant_access_token/internal',
  endpoint: 'POST /callback/ws/endpoint',
  bot: 'GET /open-apis/bot/v3/info',
  send: 'POST /open-apis/im/v1/messages',
  reply: `POST ${MESSAGE}/reply`,
  react: `POST ${MESSAGE}/reactions`,
  uploadImage: 'POST /open-apis/im/v1/images',
  uploadFile: 'POST /open-apis/im/v1/files',
  resource: `GET ${MESSAGE}/resources/(?<key>[^/]+)`,
  get: `GET ${MESSAGE}`,
  edit: `PUT ${MESSAGE}`,
  replace: `PATCH ${MESSAGE}`,
  create: 'POST /open-apis/cardkit/v1/cards',
  redraw: `PUT ${CARD}`,
  configure: `PATCH ${CARD}/settings`,
  stream: `PUT ${CARD}/elements/(?<part>[^/]+)/content`,
}
const WITHOUT_TOKEN = ['token', 'endpoint']

function readCall({ method, url, headers }, raw, form) {
  const { pathname, searchParams } = new URL(url, 'http://lark')
  if (raw.length > 0 && !form && !headers['content-type']?.startsWith('application/json')) throw invalid('Content-Type')
  for (const [name, route] of Object.entries(ROUTES)) {
    const match = new RegExp(`^${route}$`).exec(`${method} ${pathname}`)
    if (match)
      return {
        name,
        ...match.groups,
        query: searchParams,
        body: form ?? JSON.parse(`${raw}` || '{}'),
        bytes: raw.length,
      }
  }
  throw new Violation(404, 'page not found', { status: 404 })
}

export async function serve({ methods, upgrade, auth, rates, faults, events, violations, refusalStatus }) {
  const calls = []

  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const reply = (status, body, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    const raw = await buffer(request).catch(() => undefined)
    if (!raw) return
    try {
      const call = readCall(request, raw, await readForm(request, raw))
      calls.push(call)
      if (!WITHOUT_TOKEN.includes(call.name)) {
        auth.checkBearer(request.headers.authorization)
        rates.admitCall(call.name)
      }
      const perform = () => methods[call.name](call, response)
      const fault = faults.take(call)
      if (fault) await fault.effect({ ...call, perform, response, events }, fault.options)
      else if (call.name === 'resource') perform()
      else reply(200, { code: 0, msg: 'ok', ...perform() })
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Violation(2200, error.stack, { status: 500 })
      if (refusal instanceof Violation) violations.push(`${request.method} ${request.url}: ${refusal.message}`)
      const { status = refusalStatus, headers, data } = refusal.parameters ?? {}
      reply(status, { code: refusal.code, msg: refusal.message, data }, headers)
    }
    events.emit('change')
  })
  server.on('upgrade', upgrade)
  return { calls, ...(await listenOnLoopback(server)) }
}
