import type { Piscina } from 'piscina'
import { render } from './render.js'
import type { RenderJob } from './render-worker.js'
import type { Block, Format, Rendered } from './types.js'

/** Up to here, rendering takes less time than starting a thread. */
const LONGEST_IN_PLACE = 32_000

let pool: Promise<Piscina<RenderJob, Rendered[]>> | undefined

/** As `render`, without holding up the caller's thread over a long text. */
export async function renderInPool(blocks: Block[], format: Format): Promise<Rendered[]> {
  if (blocks.reduce((sum, block) => sum + block.text.length, 0) <= LONGEST_IN_PLACE) return render(blocks, format)
  pool ??= startPool()
  // A connector's capabilities serve as a format, and only these two fields are sure to survive cloning.
  return (await pool).run({ blocks, format: { markup: format.markup, maxText: format.maxText } })
}

/** Nobody has to close it: its threads end when idle, or with the thread that started them. */
async function startPool(): Promise<Piscina<RenderJob, Rendered[]>> {
  const { Piscina } = await import('piscina')
  return new Piscina({
    filename: new URL('./render-worker.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: 2,
    idleTimeout: 1000,
    recordTiming: false,
  })
}
