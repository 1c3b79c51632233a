// Faults on demand.
import { badRequest, Refusal, tooManyRequests } from './refusals.js'

const refuse = (refusal) => () => {
  throw refusal
}
const cutShort = (headers) => (call) =>
  call.response.writeHead(200, headers).write('{"ok":true,"resu', () => call.response.destroy())

/** Each takes the place of the normal answer. */
const FAULTS = {
  'server-error': refuse(new Refusal(502, 'Bad Gateway')),
  'bad-markup': refuse(badRequest('can\'t parse entities: Unsupported start tag "x" at byte offset 0')),
  refuse: refuse(badRequest('not enough rights to send text messages to the chat')),
  'rate-limit': ({ payload, rates }, { retryAfter = 1 }) => {
    if (payload.chat_id) rates.imposeWait(payload.chat_id, retryAfter)
    throw tooManyRequests(retryAfter)
  },
  'lose-answer': async ({ perform, response }) => {
    await perform()
    response.destroy()
  },
  'html-page': ({ response }) => response.writeHead(403).end(`${response.req.url} <h1>is blocked here</h1>`),
  'cut-with-length': cutShort({ 'content-length': 500 }),
  'cut-chunked': cutShort({}),
  stall: ({ events }) => events.emit('stalled'),
  silence: () => {},
}

export function createFaults() {
  const planned = []
  return {
    plan(methods, kind, { count = 1, ...options }) {
      if (!(kind in FAULTS)) throw new Error(`The fake Telegram has no fault "${kind}"`)
      planned.push({ methods, kind, count, options })
    },
    /** The fault that is due for this call, if any. */
    take(method, payload) {
      const fault = planned.find(
        ({ methods, kind, count, options: { chatId } }) =>
          count > 0 &&
          methods.includes(method) &&
          (chatId === undefined || chatId === payload.chat_id) &&
          (kind !== 'bad-markup' || payload.parse_mode),
      )
      if (!fault) return undefined
      fault.count--
      return (call) => FAULTS[fault.kind](call, fault.options)
    },
  }
}
