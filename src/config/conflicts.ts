// Keys that are each valid, but do not go together.
import { TERMINAL } from '../chat/messages.js'
import type { AgentSettings } from '../protocols/settings.js'
import type { ChannelConfig, Config } from './config.js'
import type { CheckedConfig } from './schema.js'
import type { Problem } from './source.js'

type Resolved = Pick<Config, 'agents' | 'defaultAgent' | 'channels'>

export const conflictsIn = (checked: CheckedConfig, resolved: Resolved): Problem[] => [
  ...Object.values(resolved.agents).flatMap((agent) => [...conflictsOfAgent(agent, checked)]),
  ...conflictsOfChannels(resolved.channels, Object.keys(resolved.agents)),
  ...conflictsOfBudget(checked.budget, resolved),
]

/** The agents that chats start with. Every preset is an agent too, but only once an owner chooses it. */
export const startingAgents = ({ agents, defaultAgent, channels }: Resolved): AgentSettings[] =>
  [...new Set([defaultAgent, ...channels.flatMap(({ agent }) => agent ?? [])])].flatMap((id) => agents[id] ?? [])

function* conflictsOfBudget(budget: CheckedConfig['budget'], resolved: Resolved): Iterable<Problem> {
  const agent = startingAgents(resolved).find(({ uncounted }) => uncounted)
  if (!agent) return
  const message = `${agent.label} reports neither tokens nor cost, so this cannot limit it. Remove this key, or have chats start with another agent.`
  for (const [key, limit] of Object.entries(budget)) if (limit !== undefined) yield { path: ['budget', key], message }
}

function* conflictsOfAgent(agent: AgentSettings, { protocol, cluster, budget }: CheckedConfig): Iterable<Problem> {
  const at = (key: string, message: string): Problem => {
    const inEntry =
      Object.hasOwn(protocol.agents, agent.id) && !(agent.id === protocol.agent.preset && key in protocol.agent)
    return { path: ['protocol', ...(inEntry ? ['agents', agent.id] : ['agent']), key], message }
  }
  if (agent.host && !cluster) yield at('host', 'hosts are reached through a broker. Set cluster.natsUrl.')
  if (agent.type !== 'llm') return

  const { model, prices } = agent
  const remedy = `Give its dollars for a million tokens, as in {${JSON.stringify(model)}: {"input": 3, "output": 15}}`
  if (prices && !Object.hasOwn(prices, model)) yield at('prices', `the agent's model is not among them. ${remedy}.`)
  if (!prices && budget.dailyUsd !== undefined)
    yield at(
      'prices',
      `budget.dailyUsd cannot limit a model without a price. ${remedy}, or use budget.dailyTokens instead.`,
    )
}

function* conflictsOfChannels(channels: ChannelConfig[], agentIds: string[]): Iterable<Problem> {
  for (const [index, { id, agent }] of channels.entries()) {
    const at = (key: string, message: string): Problem => ({ path: ['channels', index, key], message })
    if (channels.slice(0, index).some((earlier) => earlier.id === id)) yield at('id', 'another channel has this id.')
    if (id === TERMINAL) yield at('id', 'a built-in channel has this id.')
    if (agent && !agentIds.includes(agent)) yield at('agent', `must be one of ${agentIds.join(', ')}.`)
  }
}
