import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, messageOf } from '../base/errors.js'
import type { Log } from '../base/log.js'
import { SECOND } from '../base/time.js'

/** Stores an answer, which exists nowhere else, as soon as the disk has room for it. */
export async function whenThereIsRoom<Result>(
  write: () => Promise<Result>,
  log: Log,
  mayWait: () => boolean,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    try {
      const result = await write()
      if (tries > 0) log.info('There is room again, and the answer is stored.')
      return result
    } catch (error) {
      if (codeOf(error) !== 'STORE_FULL' || !mayWait()) throw error
      if (tries === 0) log.error(`An answer waits in memory. ${messageOf(error)}`, { code: 'STORE_FULL' })
      await sleep(SECOND)
    }
  }
}
