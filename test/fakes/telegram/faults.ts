import { brokenAnswers, raise } from '../faults.js'
import { badRequest, Refusal, tooManyRequests } from './refusals.js'

/** Each takes the place of the normal answer. */
export const FAULTS = {
  ...brokenAnswers('{"ok":true,"resu'),
  'server-error': () => raise(new Refusal(502, 'Bad Gateway')),
  'bad-markup': () => raise(badRequest('can\'t parse entities: Unsupported start tag "x" at byte offset 0')),
  refuse: () => raise(badRequest('not enough rights to send text messages to the chat')),
  'rate-limit': ({ payload, rates }, { retryAfter = 1 }) => {
    if (payload.chat_id) rates.imposeWait(payload.chat_id, retryAfter)
    throw tooManyRequests(retryAfter)
  },
  /** The wait holds, but its answer never comes. */
  'rate-limit-unheard': ({ payload, rates }) => rates.imposeWait(payload.chat_id, 1),
  'html-page': ({ response }) => response.writeHead(403).end(`${response.req.url} <h1>is blocked here</h1>`),
}
