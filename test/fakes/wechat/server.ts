// The envelope of every call: addresses, headers, the token, and answers that a test puts in the place of real ones.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { stringify } from 'lossless-json'
import { listenOnLoopback } from '../../support/loopback.js'
import { SESSION_TIMEOUT } from './world.js'

const LOGIN_ENDPOINTS = ['get_bot_qrcode', 'get_qrcode_status']

/** An endpoint gets a call, and ends it, now or later, with `call.answer`. */
export async function startServer(world, endpoints) {
  const calls = []
  const staged = []

  async function serve(request, response) {
    const url = new URL(request.url, `http://127.0.0.1:${request.socket.localPort}`)
    const call = {
      endpoint: url.pathname.replace('/ilink/bot/', ''),
      address: url.origin,
      query: Object.fromEntries(url.searchParams),
      method: request.method,
      headers: request.headers,
      body: JSON.parse((await text(request)) || '{}'),
      open: !request.socket.destroyed,
      answer(answer) {
        call.open = false
        respond(response, answer, world.switches)
      },
    }
    response.on('close', () => {
      call.open = false
      world.changed()
    })
    calls.push(call)

    if (!world.demand(call.endpoint in endpoints, `unknown endpoint ${url.pathname}`)) return call.answer(404)
    checkEnvelope(world, call)
    const index = staged.findIndex(({ endpoint }) => endpoint === call.endpoint)
    if (index >= 0) return call.answer(staged.splice(index, 1)[0].answer)
    if (!isAdmitted(world, call)) return call.answer(SESSION_TIMEOUT)
    endpoints[call.endpoint](call)
  }

  const listen = () => {
    const server = createServer((request, response) =>
      serve(request, response)
        .catch((error) => {
          world.demand(!request.complete, `malformed call to ${request.url}: ${error.message}`)
          response.destroy()
        })
        .finally(world.changed),
    )
    // An idle connection that is closed just as it is used again would fail a call at random.
    server.keepAliveTimeout = 0
    return listenOnLoopback(server)
  }
  const servers = [await listen(), await listen()]
  const [first, second] = servers.map(({ url }) => url)
  Object.assign(world.addresses, { first, second, current: first })

  return {
    calls: (endpoint) => calls.filter((call) => call.endpoint === endpoint),
    /** The next calls to `endpoint` get these answers, in the forms that `respond` takes, and have no other effect. */
    answerNext: (endpoint, ...answers) => staged.push(...answers.map((answer) => ({ endpoint, answer }))),
    close: () => Promise.all(servers.map((server) => server.close())),
  }
}

/** An answer is a JSON body, an HTTP status, or the name of a way to break. */
function respond(response, answer, { idsAsStrings }) {
  if (answer === 'silence') return
  if (answer === 'hang-up') return response.destroy()
  if (answer === 'stalled-body') return response.write('{"msgs":[')
  if (answer === 'not-json') return response.end('<html>Busy</html>')
  if (typeof answer === 'number') return response.writeHead(answer).end()
  response.setHeader('Content-Type', 'application/octet-stream')
  response.end(stringify(answer, (_, value) => (idsAsStrings && typeof value === 'bigint' ? String(value) : value)))
}

function isAdmitted({ bot, addresses }, { endpoint, headers, address }) {
  if (headers['ilink-app-id'] !== 'bot' || !/^\d+$/.test(headers['ilink-app-clientversion'])) return false
  if (LOGIN_ENDPOINTS.includes(endpoint)) return true
  return !bot.revoked && headers.authorization === `Bearer ${bot.token}` && address === addresses.current
}

function checkEnvelope(world, { endpoint, method, headers, body }) {
  const demand = (holds, what) => world.demand(holds, `${endpoint}: ${what}`)
  demand(method === (endpoint === 'get_qrcode_status' ? 'GET' : 'POST'), `wrong method ${method}`)
  if (method === 'POST') {
    const uin = Buffer.from(headers['x-wechat-uin'] ?? '', 'base64').toString()
    demand(/^\d+$/.test(uin) && Number(uin) < 2 ** 32, 'bad X-WECHAT-UIN')
    demand(headers['content-type'] === 'application/json', 'bad Content-Type')
    demand(headers.authorizationtype === 'ilink_bot_token', 'bad AuthorizationType')
  }
  if (LOGIN_ENDPOINTS.includes(endpoint)) {
    demand(!headers.authorization, 'a login call carries a token')
  } else {
    demand(/^2\.4\.9(\/|$)/.test(body.base_info?.channel_version), 'bad channel_version')
    demand(/^[ -~]{1,256}$/.test(body.base_info?.bot_agent ?? ''), 'bad bot_agent')
  }
}
