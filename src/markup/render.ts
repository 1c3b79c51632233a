import { parseBlocks } from './parse/blocks.js'
import { fitsIn, isBlank, print } from './printer.js'
import { pack } from './split/pack.js'
import type { Block, Format, Rendered } from './types.js'

/** The messages to send, in order. Each is valid by itself and within the limit, and none is blank. */
export function render(blocks: Block[], format: Format): Rendered[] {
  return pack(parseBlocks(blocks), fitsIn(format))
    .filter((message) => !isBlank(message))
    .map((message) => print(message, format))
}
