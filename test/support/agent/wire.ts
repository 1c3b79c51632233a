// JSON-RPC on standard input and output, without the ACP SDK, so that the agent can also break the protocol.
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'

const awaited = new Map()

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
export const update = (sessionId, body) => send({ method: 'session/update', params: { sessionId, update: body } })
export const chunk = (text, kind = 'agent_message_chunk') => ({ sessionUpdate: kind, content: { type: 'text', text } })
export const rpcError = (code, message) => Object.assign(new Error(message), { code })

/** Resolves with the response: `{ result }` or `{ error }`. */
export function request(method, params) {
  const id = randomUUID()
  send({ id, method, params })
  return new Promise((resolve) => awaited.set(id, resolve))
}

async function receive(methods, line) {
  const { id, method, params, ...response } = JSON.parse(line)
  if (!method) return awaited.get(id)?.(response)
  try {
    if (!methods[method]) throw rpcError(-32601, 'Method not found')
    const result = await methods[method](params)
    if (id !== undefined) send({ id, result })
  } catch (error) {
    if (id !== undefined) send({ id, error: { code: Number(error.code) || -32603, message: error.message } })
  }
}

/** Answers with `methods`, and calls `onGone` when the client has gone. */
export function serve(methods, onGone) {
  process.stdout.setMaxListeners(0).on('error', onGone)
  createInterface({ input: process.stdin })
    .on('line', (line) => receive(methods, line))
    .on('close', onGone)
    .on('error', onGone)
}
