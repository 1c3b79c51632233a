// What the formats share. Each has the `path` that it is served at, can `read` a request body into
// {messages, tools, outputSchema}, and writes an `error`, or an answer `whole` or as a `stream`.
// An answer is {text, chunks} or {call: {name, input}}.
import { randomBytes } from 'node:crypto'

/** The tokens that every answer reports. */
export const USAGE = { input: 1000, output: 200 }
export const TOTAL = USAGE.input + USAGE.output

export const newId = (prefix) => `${prefix}${randomBytes(12).toString('hex')}`
export const now = () => Math.floor(Date.now() / 1000)
export const sse = (data) => `data: ${JSON.stringify(data)}\n\n`
export const namedSse = (type, data) => `event: ${type}\n${sse({ type, ...data })}`
export const partsOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []))
export const textOf = (content) =>
  partsOf(content)
    .flatMap((part) => part.text ?? [])
    .join('\n')
export const base64Of = (dataUrl) => dataUrl.slice(dataUrl.indexOf(',') + 1)

/** One message in the form that all four formats are read into. `images` are base64; `calls` are tool names. */
export const message = (role, text, { images = [], calls = [] } = {}) => ({
  role: role === 'developer' ? 'system' : role,
  text,
  images,
  calls,
})

export const openaiError = (status, text) => ({
  error: { message: text, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code: null },
})
