import type { Usage } from '../protocols/agent.js'
import type { AgentSettings } from '../protocols/settings.js'
import type { Spent } from '../store/spending.js'
import type { Surroundings } from './surroundings.js'

/** Since the last midnight in the gateway's time zone. */
export async function spentToday(
  { store, settings }: Surroundings,
  senderId: string,
): Promise<{ spent: Spent; resetsInMs: number }> {
  const { Cron } = await import('croner')
  const midnights = new Cron('0 0 * * *', { timezone: settings.timeZone })
  const next = midnights.nextRun() as Date
  const [last] = midnights.previousRuns(1, next)
  return { spent: await store.spending.bySender(senderId, Number(last)), resetsInMs: Number(next) - Date.now() }
}

/** How long until the sender may start turns again; 0 if they may now. */
export async function budgetWait(around: Surroundings, senderId: string): Promise<number> {
  const { dailyTokens, dailyUsd } = around.settings.budget
  if (dailyTokens === undefined && dailyUsd === undefined) return 0
  const { spent, resetsInMs } = await spentToday(around, senderId)
  const isSpent =
    spent.tokens >= (dailyTokens ?? Number.POSITIVE_INFINITY) || spent.costUsd >= (dailyUsd ?? Number.POSITIVE_INFINITY)
  return isSpent ? Math.max(1, resetsInMs) : 0
}

const LIMITS = [
  { key: 'dailyTokens', figure: 'tokens', lacking: 'no tokens' },
  { key: 'dailyUsd', figure: 'costUsd', lacking: 'no cost in dollars' },
] as const

/** The agents whose first completed turn this thread has seen. */
const checked = new Set<string>()

/** Only a turn shows what an ACP agent reports. One of its own commands may have cost nothing, and shows nothing. */
export function warnIfUncounted(around: Surroundings, agent: AgentSettings, prompt: string, usage: Usage): void {
  if (agent.type !== 'acp' || checked.has(agent.id) || prompt.startsWith('/')) return
  checked.add(agent.id)
  for (const { key, figure, lacking } of LIMITS) {
    if (around.settings.budget[key] !== undefined && usage[figure] === undefined)
      around.log.warn(`${agent.label} reported ${lacking} for its turn, so budget.${key} does not limit it.`)
  }
}
