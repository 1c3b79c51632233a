import type { Piscina } from 'piscina'

/** Runs the function that a pool's entry exports under `name`. */
type Run<Jobs extends Record<string, (job: never) => unknown>> = <Name extends keyof Jobs & string>(
  name: Name,
  job: Parameters<Jobs[Name]>[0],
) => Promise<Awaited<ReturnType<Jobs[Name]>>>

/**
 * Threads for the jobs of one entry, so that a long job of one kind holds up no other kind. They start with the first
 * job. Nobody has to close the pool: its threads end when idle, or with the thread that started them.
 */
export function createPool<Jobs extends Record<string, (job: never) => unknown>>(entry: URL): Run<Jobs> {
  let pool: Promise<Piscina> | undefined
  return async (name, job) => {
    pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({ filename: entry.href, minThreads: 0, maxThreads: 2, idleTimeout: 1000, recordTiming: false }),
    )
    return (await pool).run(job, { name })
  }
}
