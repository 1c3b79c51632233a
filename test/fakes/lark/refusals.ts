import { Refusal, Violation } from '../refusals.js'

// Here `code` is Lark's own, and `parameters` may hold a `status`, `headers` and `data` for the answer.
export { Refusal, Violation }

export const invalid = (why) => new Violation(230001, `Your request contains an invalid request parameter: ${why}`)
export const badCard = (why, Kind = Violation) => new Kind(230099, `Failed to create card content, ext=${why}`)
export const tooFrequent = (seconds, Kind = Refusal) =>
  new Kind(99991400, 'request trigger frequency limit', { status: 429, headers: { 'x-ogw-ratelimit-reset': seconds } })

/** Many fields are JSON inside a string. */
export function parseField(name, value) {
  if (typeof value !== 'string') throw invalid(`${name} is not a string`)
  try {
    return JSON.parse(value)
  } catch {
    throw invalid(`${name} is not JSON`)
  }
}
