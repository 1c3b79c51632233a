import which from 'which'
import type { AgentSettings, CommandLine } from './settings.js'

/** Where the agent's own program is installed, if it is. */
export function installedPath({ command, env }: AgentSettings): string | undefined {
  return which.sync(command, { path: env.PATH ?? process.env.PATH, nothrow: true }) ?? undefined
}

/** An installed program comes before a download. */
export function commandLineOf(agent: AgentSettings): CommandLine {
  const { command, args } = agent.fallback && !installedPath(agent) ? agent.fallback : agent
  return { command, args }
}

export const usesNpx = ({ command }: CommandLine): boolean => /(^|[/\\])npx(\.cmd)?$/.test(command)
