// Faults on demand.
import { badCard, Refusal, tooFrequent } from './refusals.js'

const raise = (refusal) => {
  throw refusal
}
const breakOff = (response, headers) => response.writeHead(200, headers).write('{"code":0,', () => response.destroy())

/** Each takes the place of the normal answer. */
const FAULTS = {
  code: (_call, { code, ...answer }) => raise(new Refusal(code, 'as planned', answer)),
  'server-error': () => raise(new Refusal(2200, 'Internal Error', { status: 500 })),
  'bad-markup': () => raise(badCard('parse card json err', Refusal)),
  refuse: () => raise(new Refusal(230035, 'Send Message Permission deny')),
  'rate-limit': (_call, { retryAfter = 1 }) => raise(tooFrequent(retryAfter)),
  'lose-answer': ({ perform, response }) => {
    perform()
    response.destroy()
  },
  'html-page': ({ response, body }) => response.writeHead(403).end(`<h1>Blocked</h1> ${JSON.stringify(body)}`),
  'cut-with-length': ({ response }) => breakOff(response, { 'content-length': 500 }),
  'cut-chunked': ({ response }) => breakOff(response, {}),
  stall: ({ events }) => events.emit('stalled'),
  silence: () => {},
}

export function createFaults() {
  const planned = []
  return {
    /** `hits` says of a call whether the fault is meant for it. */
    plan(hits, kind, { count = 1, ...options } = {}) {
      if (!FAULTS[kind]) throw new Error(`The fake Lark has no fault "${kind}"`)
      planned.push({ hits, count, strike: (call) => FAULTS[kind](call, options) })
    },
    take(call) {
      const fault = planned.find(({ hits, count }) => count > 0 && hits(call))
      if (fault) fault.count--
      return fault?.strike
    },
  }
}
