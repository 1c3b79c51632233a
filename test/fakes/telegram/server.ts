// The HTTP side of the Bot API.

import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { listenOnLoopback } from '../../support/loopback.js'
import { readForm } from '../files.js'
import { Refusal, unauthorized, Violation } from './refusals.js'

const RATED = ['sendMessage', 'editMessageText', 'sendMessageDraft', 'sendPhoto', 'sendDocument']

export async function serve({ basePath, accepts, methods, rates, faults, files, events, violations }) {
  const calls = []

  async function dispatch(response, token, method, payload) {
    if (!accepts(token)) throw unauthorized()
    if (!methods[method]) throw new Refusal(404, 'Not Found: method not found')
    if (RATED.includes(method)) rates.admit(method, payload.chat_id)
    const perform = () => methods[method](payload, response)
    const fault = faults.take({ method, payload })
    if (fault) await fault.effect({ payload, response, perform, rates, events }, fault.options)
    else reply(response, 200, { ok: true, result: await perform() })
  }

  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const body = await buffer(request).catch(() => undefined)
    if (body === undefined) return
    const [, owner, path] = new RegExp(`^${basePath}/file/bot([^/]+)/(.+)$`).exec(request.url) ?? []
    if (accepts(owner)) return files.serve(response, path)
    const [, token, method] = new RegExp(`^${basePath}/bot([^/]+)/(\\w+)$`).exec(request.url) ?? []
    try {
      if (!method) throw new Refusal(404, 'Not Found')
      const form = await readForm(request, body)
      const payload = form ? { ...form, chat_id: Number(form.chat_id) } : JSON.parse(`${body}` || '{}')
      calls.push({ method, payload })
      await dispatch(response, token, method, payload)
    } catch (error) {
      const { code, message, parameters } = error instanceof Refusal ? error : { code: 500, message: error.stack }
      if (error instanceof Violation || code === 500) violations.push(`${method}: ${message}`)
      reply(response, code, { ok: false, error_code: code, description: message, parameters })
    }
    events.emit('change')
  })
  const { url, close } = await listenOnLoopback(server)
  return { url: url + basePath, calls, close }
}

function reply(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}
