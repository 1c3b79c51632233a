// What a session thread takes from the config.
import type { SessionSettings } from '../sessions/contract.js'
import type { Services } from './services.js'

/** All that a thread and its agents are started with. A reload that changes it makes the thread outdated. */
export function basisOf(services: Services): unknown {
  const { secrets, ...settings } = settingsFor(services)
  const { sessionThreads, threadMemoryLimitMb, maxConcurrentSessions } = services.config.gateway
  // A variable that has become a credential must leave the agents that have inherited it.
  const inherited = Object.keys(services.secrets.environmentForAgents)
  return { settings, sessionThreads, threadMemoryLimitMb, maxConcurrentSessions, inherited }
}

export function settingsFor({ config, secrets, socketFolder, startedAt }: Services): SessionSettings {
  const { agents, defaultAgent, policy, closedPaths, budget, channels } = config
  const channelAgents = Object.fromEntries(channels.flatMap(({ id, agent }) => (agent ? [[id, agent]] : [])))
  const {
    logLevel,
    turnTimeoutMs,
    cancelGraceMs,
    mediaTempDir: mediaRoot,
    timeZone,
    maxFileBytes,
    transcription,
  } = config.gateway
  return {
    agents,
    defaultAgent,
    policy,
    closedPaths,
    channelAgents,
    budget,
    timeZone,
    maxFileBytes,
    transcription,
    logLevel,
    turnTimeoutMs,
    cancelGraceMs,
    mediaRoot,
    socketFolder,
    gatewayStartedAt: startedAt,
    secrets: secrets.masked,
  }
}
