import { DAY } from '../base/time.js'
import { removeExpiredFiles } from '../media/chat-files.js'
import type { Services } from './services.js'

export interface Cleaned {
  files: number
  records: number
}

/** Removes expired files and history, the latter a little at a time so that no turn waits for it. */
export async function clean({ config, store }: Pick<Services, 'config' | 'store'>): Promise<Cleaned> {
  const { mediaTempDir, fileTtlMs, historyDays } = config.gateway
  const files = await removeExpiredFiles(mediaTempDir, Date.now() - fileTtlMs)
  const before = Math.max(0, Date.now() - historyDays * DAY)
  let records = await store.transact(({ history }) => history.prunePrologues(before), false)
  for (;;) {
    const pruned = await store.transact(
      ({ history, llmSessions }) => history.prune(before) + llmSessions.prune(before),
      false,
    )
    if (pruned === 0) return { files, records }
    records += pruned
  }
}
