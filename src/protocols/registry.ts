import type { Log } from '../base/log.js'
import type { hostedAgent } from './acp/hosted.js'
import type { Agent } from './agent.js'
import type { SessionArchive } from './llm/archive.js'
import type { AgentSettings } from './settings.js'
import type { AgentTransport } from './transport.js'

/** A protocol's libraries are loaded only when one of its agents is used. */
export async function createAgent(
  settings: AgentSettings,
  transport: AgentTransport,
  archive: SessionArchive,
  log: Log,
): Promise<Agent> {
  if (settings.type === 'llm') {
    const { LlmAgent } = await import('./llm/agent.js')
    return new LlmAgent(settings, transport, archive, log)
  }
  const { AcpAgent } = await import('./acp/agent.js')
  return new AcpAgent(settings, transport, log)
}

export const createHostedAgent = async (...args: Parameters<typeof hostedAgent>): Promise<Agent> =>
  (await import('./acp/hosted.js')).hostedAgent(...args)
