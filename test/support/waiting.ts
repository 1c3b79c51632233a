import { on } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

const PATIENCE_MS = 60_000

/** Resolves with the first truthy result of `test`, which is tried now and after each `event`. */
export async function whenever(emitter, event, test) {
  const changes = on(emitter, event, { signal: AbortSignal.timeout(PATIENCE_MS) })
  try {
    for (;;) {
      const result = await test()
      if (result) return result
      await changes.next()
    }
  } catch (error) {
    throw error.name === 'AbortError' ? new Error(`never happened: ${test}`) : error
  } finally {
    await changes.return()
  }
}

/** For what has no event, such as the end of a process that is not our child. */
export async function eventually(test) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(15)) {
    const result = await test()
    if (result) return result
  }
  throw new Error(`never happened: ${test}`)
}
