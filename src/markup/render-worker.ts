// The entry of the pool's threads.
import { render } from './render.js'
import type { Block, Format, Rendered } from './types.js'

export interface RenderJob {
  blocks: Block[]
  format: Format
}

export default function renderJob({ blocks, format }: RenderJob): Rendered[] {
  return render(blocks, format)
}
