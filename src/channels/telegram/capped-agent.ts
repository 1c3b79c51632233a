import type { Agent, ClientRequest, IncomingMessage } from 'node:http'
import { answerTooLarge, MAX_ANSWER_BYTES } from '../../base/capped.js'

/** Node hands each request to its agent by this method, which its types leave out. */
type RequestTaker = Agent & { addRequest(request: ClientRequest, options: unknown): void }

/** telegraf has no limit on the size of an answer, and only through the agent can we reach its requests. */
export function withCappedAnswers(agent: Agent): Agent {
  // The agent itself stays as it is, since files go through it too.
  const capping: RequestTaker = Object.create(agent)
  const taker = agent as RequestTaker
  capping.addRequest = (request, options) => {
    request.once('response', (response) => endPastLimit(request, response))
    taker.addRequest(request, options)
  }
  return capping
}

function endPastLimit(request: ClientRequest, response: IncomingMessage): void {
  let size = 0
  response.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (size > MAX_ANSWER_BYTES) request.destroy(answerTooLarge())
  })
}
