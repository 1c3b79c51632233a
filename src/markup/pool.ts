import { createPool } from '../base/pool.js'
import { render } from './render.js'
import type { Block, Format, Rendered } from './types.js'

/** Up to here, rendering takes less time than starting a thread. */
const LONGEST_IN_PLACE = 32_000

const inPool = createPool<typeof import('./render-worker.js')>(new URL('./render-worker.js', import.meta.url))

/** As `render`, without holding up the caller's thread over a long text. */
export async function renderInPool(blocks: Block[], format: Format): Promise<Rendered[]> {
  if (blocks.reduce((sum, block) => sum + block.text.length, 0) <= LONGEST_IN_PLACE) return render(blocks, format)
  // A connector's capabilities serve as a format, and only these two fields are sure to survive cloning.
  return inPool('default', { blocks, format: { markup: format.markup, maxText: format.maxText } })
}
