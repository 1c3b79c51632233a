import type { Log } from '../../base/log.js'
import type { Agent } from '../agent.js'
import type { Offer } from '../hosts.js'
import type { AcpSettings } from '../settings.js'
import type { AgentPipe } from '../transport.js'
import { AcpAgent } from './agent.js'
import { PRESETS } from './presets.js'
import { toolsUrl } from './tool-server.js'

/** An agent as its host describes it. The command line only tells its quirks, and is never run or sent. */
export function hostedAgent(
  configured: AcpSettings,
  { preset = '', label, sessionsPerProcess, mode }: Offer,
  start: (toolsUrl: string) => Promise<AgentPipe>,
  log: Log,
): Agent {
  const { command = '', args = [] } = PRESETS[preset] ?? {}
  const settings = { ...configured, command, args, label, sessionsPerProcess, mode, mcpServers: [] }
  return new AcpAgent(settings, () => toolsUrl().then(start), log)
}
