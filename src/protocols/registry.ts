import type { Log } from '../base/log.js'
import type { Agent } from './agent.js'
import type { AgentSettings } from './settings.js'
import type { AgentTransport } from './transport.js'

/** A protocol's libraries are loaded only when one of its agents is used. */
export async function createAgent(settings: AgentSettings, transport: AgentTransport, log: Log): Promise<Agent> {
  const { AcpAgent } = await import('./acp/agent.js')
  return new AcpAgent(settings, transport, log)
}
