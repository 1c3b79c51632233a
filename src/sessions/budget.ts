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
