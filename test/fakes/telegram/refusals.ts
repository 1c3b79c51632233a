// The answers of the Bot API with `ok: false`.
import { Refusal, Violation } from '../refusals.js'

export { Refusal, Violation }

export const badRequest = (why, parameters = undefined) => new Refusal(400, `Bad Request: ${why}`, parameters)
export const invalid = (why) => new Violation(400, `Bad Request: ${why}`)
export const unauthorized = () => new Refusal(401, 'Unauthorized')
export const tooManyRequests = (seconds, Kind = Refusal) =>
  new Kind(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds })
