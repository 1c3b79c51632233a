import { GatewayError } from '../../base/errors.js'
import { unlessAborted, withDeadline } from '../../base/promises.js'
import { SECOND } from '../../base/time.js'
import type { Seat } from './session.js'

export const ANSWER_DEADLINE_MS = 30 * SECOND

const late = (): Error => new GatewayError('AGENT_TIMEOUT', 'The agent did not answer within 30 s.')

/** The answer to a request that opens a session or sets one of its options. Rejects with a `GatewayError`. */
export async function answerInTime<Answer>(
  { connection, process }: Seat,
  pending: Promise<Answer>,
  signal?: AbortSignal,
): Promise<Answer> {
  try {
    const answer = withDeadline(pending, ANSWER_DEADLINE_MS, late)
    return await (signal ? unlessAborted(answer, signal) : answer)
  } catch (cause) {
    const error = await connection.explain(cause)
    // A plain refusal leaves it well. After anything else, a new process is the better bet.
    if (error.code !== 'AGENT_REFUSED') process.retire()
    throw error
  }
}
