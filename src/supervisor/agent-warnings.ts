import { phrases } from '../chat/phrases/index.js'
import type { Config } from '../config/config.js'
import { startingAgents } from '../config/conflicts.js'

/** What the operator should know about the agents that chats start with. */
export function* agentWarnings(config: Config): Iterable<string> {
  for (const { asks, label, nodeAdvice } of startingAgents(config)) {
    if (nodeAdvice) yield nodeAdvice
    if (asks) yield `${label}: ${phrases.en.status.asks[asks]}`
  }
  if (config.policy.default === 'allow') yield phrases.en.status.autoApprove
}
