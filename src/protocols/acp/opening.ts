import type { NewSessionRequest, NewSessionResponse } from '@agentclientprotocol/sdk'
import { GatewayError } from '../../base/errors.js'
import type { OpenRequest } from '../agent.js'
import type { AcpSettings } from '../settings.js'
import { answerInTime } from './deadline.js'
import { toMcpServer } from './requests.js'
import { AcpSession, type Seat } from './session.js'

/** Opens a new session in a seat, or brings an earlier one back, and puts it in its mode. */
export async function openSession(seat: Seat, settings: AcpSettings, request: OpenRequest): Promise<AcpSession> {
  const { agent, capabilities } = seat.connection
  const place = {
    cwd: request.territory().cwd,
    mcpServers: [...settings.mcpServers, seat.tools].map(toMcpServer),
  } satisfies NewSessionRequest

  const answerTo = <Answer>(pending: Promise<Answer>): Promise<Answer> => answerInTime(seat, pending, request.signal)

  function create(): Promise<AcpSession> {
    // The session must be listening before the agent's next line is read, which allows no further `await`.
    const created = agent.request<NewSessionResponse>('session/new', place).then((response) => {
      if (typeof response?.sessionId !== 'string') throw new Error('The agent opened a session without an id.')
      const session = new AcpSession(response.sessionId, seat, request)
      session.options.onOpened(response)
      session.banner = bannerOf(response)
      return session
    })
    return answerTo(created)
  }

  async function restore(sessionId: string): Promise<AcpSession> {
    const resumes = capabilities.sessionCapabilities?.resume && !(request.recall && capabilities.loadSession)
    if (!resumes && !capabilities.loadSession) throw new GatewayError('SESSION_UNAVAILABLE', 'it cannot load sessions')
    const session = new AcpSession(sessionId, seat, request)
    session.replaying = true
    try {
      const method = resumes ? 'session/resume' : 'session/load'
      session.options.onOpened((await answerTo(agent.request(method, { sessionId, ...place }))) ?? {})
      return session
    } catch (error) {
      seat.connection.forget(sessionId)
      const unavailable = error instanceof GatewayError && ['AGENT_REFUSED', 'AGENT_TIMEOUT'].includes(error.code)
      throw unavailable ? new GatewayError('SESSION_UNAVAILABLE', error.message) : error
    }
  }

  const session = await (request.sessionId ? restore(request.sessionId) : create())
  try {
    await answerTo(session.options.enterMode(settings.mode).then(() => session.options.restore(request.options)))
  } catch (error) {
    seat.connection.forget(session.id)
    throw error
  }
  session.replaying = false
  return session
}

/** pi sends its version and settings as message text, at about the time that the first prompt reaches it. */
function bannerOf({ _meta }: NewSessionResponse): string | undefined {
  const { startupInfo } = Object(_meta?.piAcp) as { startupInfo?: unknown }
  return typeof startupInfo === 'string' ? startupInfo : undefined
}
