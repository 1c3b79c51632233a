import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { Gateway } from '../../support/gateway.js'
import { listen } from '../../support/loopback.js'

export const KEY = 'sk-mock-0123456789abcdef'

/** The keys that select each of the mock's formats. */
export const formatsAt = (url) => ({
  chat: { format: 'openai', baseUrl: `${url}/v1` },
  responses: { format: 'openai', baseUrl: `${url}/v1/responses` },
  anthropic: { format: 'claude', baseUrl: url },
  gemini: { format: 'gemini', baseUrl: url },
})

/** `keys` must hold a `baseUrl`. Tools are allowed unless `edit` sets another policy. */
export const startLlm = (t, keys, edit = () => {}) =>
  Gateway.start(t, (config, gateway) => {
    gateway.home.env.MODEL_KEY = KEY
    config.gateway.maxConcurrentSessions = 0
    config.policy = { default: 'allow' }
    const agent = { apiKey: '${MODEL_KEY}', model: 'mock-1', cwd: gateway.home.workspace, ...keys }
    config.protocol = { type: 'llm', agent }
    edit(config, gateway)
  })

export const tool = (name, input = {}) => `[[tool ${name} ${JSON.stringify(input)}]]`

/** Stands in front of the mock. Each of `faults` answers one request, and may `pass()` it on to get the mock's answer. */
export async function startFaults(t, model) {
  const faults = []
  const server = createServer(async (request, response) => {
    const body = JSON.stringify(await json(request))
    const pass = async () => (await fetch(model.url + request.url, { method: 'POST', body })).text()
    const fault = faults.shift() ?? (async () => response.end(await pass()))
    response.setHeader('content-type', 'text/event-stream')
    await fault(response, pass)
  })
  return { url: `http://127.0.0.1:${await listen(t, server)}`, faults }
}
