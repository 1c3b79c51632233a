import which from 'which'
import { inShell } from '../os/shell-command.js'
import type { AcpSettings, AgentSettings, CommandLine } from './settings.js'
import type { ToolProcess } from './transport.js'

/** A process to start. */
export interface Program extends CommandLine {
  agentId: string
  role: 'agent' | 'command' | 'MCP server'
  cwd: string
  env: Record<string, string>
  shell?: boolean
}

export function programOf(agent: AgentSettings, tool: ToolProcess | undefined): Program {
  const common = { agentId: agent.id, cwd: tool?.cwd ?? agent.cwd, env: agent.env }
  if (tool?.type === 'shell') return { ...common, role: 'command', ...inShell(tool.command) }
  const server = agent.mcpServers.find(({ name }) => name === tool?.server)
  if (server && 'command' in server)
    return { ...common, ...server, role: 'MCP server', env: { ...agent.env, ...server.env } }
  return { ...common, role: 'agent', ...commandLineOf(agent as AcpSettings) }
}

/** Where the agent's own program is installed, if it is. */
export function installedPath({ command, env }: AcpSettings): string | undefined {
  return which.sync(command, { path: env.PATH ?? process.env.PATH, nothrow: true }) ?? undefined
}

/** An installed program comes before a download. */
export function commandLineOf(agent: AcpSettings): CommandLine {
  const { command, args } = agent.fallback && !installedPath(agent) ? agent.fallback : agent
  return { command, args }
}

export const usesNpx = ({ command }: CommandLine): boolean => /(^|[/\\])npx(\.cmd)?$/.test(command)
