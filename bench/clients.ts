// Clients that do as little as they can. Each chat has one call: `ask(text, onDelta)` resolves with the answer.
import { once } from 'node:events'
import { Agent, request } from 'node:http'
import { WebSocket } from 'ws'
import { Gateway } from '../test/support/gateway.js'

const agent = new Agent({ keepAlive: true })

function httpChat(gateway, id) {
  const { url, token } = gateway.link('http')
  async function ask(message, onDelta) {
    const posting = request(url, { method: 'POST', agent, headers: { authorization: `Bearer ${token}` } })
    const [response] = await once(posting.end(JSON.stringify({ id, message })), 'response')
    let [rest, text] = ['', '']
    response.setEncoding('utf8').on('data', (data) => {
      const events = (rest + data).split('\n\n')
      rest = events.pop()
      for (const event of events) {
        const { type, delta, errorText } = event.startsWith('data: {') ? JSON.parse(event.slice(6)) : {}
        if (type === 'error') response.destroy(new Error(errorText))
        if (type !== 'text-delta') continue
        text += delta
        onDelta?.(delta)
      }
    })
    await once(response, 'end')
    return text
  }
  return { ask, close() {} }
}

async function websocketChat(gateway, id) {
  const { url, token } = gateway.link('ws')
  const socket = new WebSocket(`${url}?chatId=${id}&token=${token}`, { maxPayload: 0 }).on('error', () => {})
  let turn
  socket.on('message', (data) => {
    const { type, delta, text, message, replyTo } = JSON.parse(data)
    if (type === 'text-delta') turn.onDelta?.(delta)
    else if (type === 'error') turn.reject(new Error(message))
    else if (replyTo) turn.resolve(text)
  })
  await once(socket, 'open')
  const ask = (text, onDelta) =>
    new Promise((resolve, reject) => {
      turn = { resolve, reject, onDelta }
      socket.send(JSON.stringify({ type: 'message', text }))
    })
  return { ask, close: () => socket.close() }
}

export const CLIENTS = { http: httpChat, websocket: websocketChat }

/** A gateway under default durability, with room for any number of chats on one scripted agent. */
export const createGateway = (scope, edit = () => {}) =>
  Gateway.create(scope, (config, gateway) => {
    config.gateway.maxConcurrentSessions = 0
    Object.assign(config.protocol.agent, { env: {}, sessionsPerProcess: 100_000 })
    edit(config, gateway)
  })
