/** An answer of the Bot API with `ok: false`. */
export class Refusal extends Error {
  constructor(code, description, parameters = undefined) {
    super(description)
    this.code = code
    this.parameters = parameters
  }
}

/** A refusal that a correct client never gets. It is recorded in `violations`. */
export class Violation extends Refusal {}

export const badRequest = (why, parameters = undefined) => new Refusal(400, `Bad Request: ${why}`, parameters)
export const invalid = (why) => new Violation(400, `Bad Request: ${why}`)
export const unauthorized = () => new Refusal(401, 'Unauthorized')
export const tooManyRequests = (seconds, Kind = Refusal) =>
  new Kind(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds })
