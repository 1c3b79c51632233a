import { brokenAnswers, raise } from '../faults.js'
import { badCard, Refusal, tooFrequent } from './refusals.js'

/** Each takes the place of the normal answer. */
export const FAULTS = {
  ...brokenAnswers('{"code":0,'),
  code: (_call, { code, ...answer }) => raise(new Refusal(code, 'as planned', answer)),
  'server-error': () => raise(new Refusal(2200, 'Internal Error', { status: 500 })),
  'bad-markup': () => raise(badCard('parse card json err', Refusal)),
  refuse: () => raise(new Refusal(230035, 'Send Message Permission deny')),
  'rate-limit': (_call, { retryAfter = 1 }) => raise(tooFrequent(retryAfter)),
  'html-page': ({ response, body }) => response.writeHead(403).end(`<h1>Blocked</h1> ${JSON.stringify(body)}`),
}
