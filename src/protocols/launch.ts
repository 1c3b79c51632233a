import which from 'which'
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

/**
 * Runs "$0" -c "$1" beside a watcher that kills the whole process group once standard input closes. That happens
 * however the gateway or its thread ends, even when nobody is left to send a signal.
 */
const TETHERED = `exec 3<&0
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
"$0" -c "$1" </dev/null 2>&1 3<&-
status=$?
kill $!; wait $! 2>/dev/null
exit $status`

export function programOf(agent: AgentSettings, tool: ToolProcess | undefined): Program {
  const common = { agentId: agent.id, cwd: tool?.cwd ?? agent.cwd, env: agent.env }
  if (tool?.type === 'shell') return { ...common, role: 'command', ...inShell(tool.command) }
  const server = agent.mcpServers.find(({ name }) => name === tool?.server)
  if (server && 'command' in server)
    return { ...common, ...server, role: 'MCP server', env: { ...agent.env, ...server.env } }
  return { ...common, role: 'agent', ...commandLineOf(agent as AcpSettings) }
}

function inShell(command: string): Pick<Program, 'command' | 'args' | 'shell'> {
  if (process.platform === 'win32') return { command: `(${command}) <NUL 2>&1`, args: [], shell: true }
  return { command: '/bin/sh', args: ['-c', TETHERED, which.sync('bash', { nothrow: true }) ?? '/bin/sh', command] }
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
