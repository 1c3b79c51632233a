// A mock model on loopback. It speaks OpenAI chat completions and Responses, Anthropic Messages and Gemini, streamed
// or whole.
//
// Agents make extra calls for titles and routing, so it answers by content and never by order. The last marker in
// the user text that has not been answered yet decides; put at most one on a line:
//
//   [[echo TEXT]]          answer TEXT
//   [[slow N GAP_MS]]      N chunks "w0 ", "w1 ", ..., GAP_MS apart
//   [[shell COMMAND]]      call whichever shell tool the request offers, then answer "result: " and what came back
//   [[tool NAME JSON]]     the same for the tool NAME, with JSON as its input
//   [[loop NAME JSON]]     call that tool again after every result
//   [[status CODE]]        fail with that HTTP status every time; like some real services, the error quotes the API key
//   [[flaky CODE TEXT]]    fail with that status once, then answer TEXT
//
// Without a marker the answer is "ok". A request for JSON output gets the least that its schema allows.
import { EventEmitter } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { listenOnLoopback } from '../support/loopback.js'
import { whenever } from '../support/waiting.js'
import { anthropic } from './model/anthropic.js'
import { chat } from './model/chat.js'
import { openaiError, USAGE } from './model/format.js'
import { gemini } from './model/gemini.js'
import { currentTurn, decide } from './model/markers.js'
import { responses } from './model/responses.js'

export { USAGE }

const FORMATS = { chat, responses, anthropic, gemini }

export class Model {
  /**
   * Each is {method, path, headers, key, messages, tools}, and one for a model also has {format, model, stream, body,
   * marker, results}. Once it is over it gets `status`, and `aborted` if the client hung up first.
   * A message is {role: system | user | assistant | tool, text, images, calls}, and a tool is {name, schema}.
   */
  requests = []
  #events = new EventEmitter().setMaxListeners(0)
  #alreadyFailed = new Set()

  static async start(t) {
    const model = new Model()
    const server = createServer((incoming, response) =>
      model.#serve(incoming, response).catch((error) => {
        if (response.headersSent || response.destroyed) response.destroy()
        else sendJson(response, 400, openaiError(400, `The mock could not use this request: ${error.message}`))
      }),
    )
    const { url, close } = await listenOnLoopback(server)
    t.teardown(close)
    model.url = url
    return model
  }

  /** Resolves with the first request that passes `test`, which is tried again as requests arrive and end. */
  requested(test) {
    return whenever(this.#events, 'change', () => this.requests.find(test))
  }

  async #serve(incoming, response) {
    const { method, headers } = incoming
    const { pathname: path, searchParams } = new URL(incoming.url, 'http://localhost')
    const key =
      headers['x-api-key'] ??
      headers['x-goog-api-key'] ??
      searchParams.get('key') ??
      headers.authorization?.replace(/^Bearer /i, '')
    const request = { method, path, headers, key, messages: [], tools: [] }
    this.requests.push(request)
    response.on('close', () => {
      Object.assign(request, { status: response.statusCode, aborted: !response.writableEnded })
      this.#events.emit('change')
    })

    if (path.endsWith('/count_tokens')) return sendJson(response, 200, { input_tokens: USAGE.input })
    if (path.endsWith(':countTokens')) return sendJson(response, 200, { totalTokens: USAGE.input })
    const format = Object.keys(FORMATS).find((name) => FORMATS[name].path.test(path))
    if (!format || method !== 'POST')
      return sendJson(response, 404, openaiError(404, `Nothing is served at ${method} ${path}.`))

    const body = await json(incoming)
    const inPath = path.match(FORMATS[format].path).groups
    const content = FORMATS[format].read(body)
    const messages = content.messages.filter(
      ({ role, text, images, calls }) =>
        text || images.length || calls.length || role === 'assistant' || role === 'tool',
    )
    Object.assign(request, content, {
      format,
      body,
      messages,
      model: inPath?.model ?? body.model,
      stream: Boolean(inPath?.stream ?? body.stream),
    })
    Object.assign(request, currentTurn(messages))
    this.#events.emit('change')
    await respond(response, request, decide(request, this.#alreadyFailed))
  }
}

async function* paced(pieces, gapMs, signal) {
  for (const piece of pieces) {
    yield piece
    if (gapMs) await sleep(gapMs, undefined, { signal })
  }
}

function sendJson(response, status, body) {
  response
    .writeHead(status, { 'content-type': 'application/json', ...(status === 429 && { 'retry-after': '1' }) })
    .end(JSON.stringify(body))
}

async function respond(response, request, { status, call, pieces = [], gapMs = 0 }) {
  const format = FORMATS[request.format]
  if (status)
    return sendJson(response, status, format.error(status, `Mock failure ${status} for the API key ${request.key}.`))
  const hungUp = new AbortController()
  response.on('close', () => hungUp.abort())
  const answer = call ? { call } : { text: pieces.join(''), chunks: paced(pieces, gapMs, hungUp.signal) }
  if (!request.stream) {
    await sleep(pieces.length * gapMs, undefined, { signal: hungUp.signal })
    return sendJson(response, 200, format.whole(answer, request))
  }
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' })
  for await (const event of format.stream(answer, request)) response.write(event)
  response.end()
}
