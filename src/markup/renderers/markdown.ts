import { runsOf } from '../document.js'
import { markdownLayout } from './dialect.js'
import { escapingDialect } from './escaping.js'
import { layOut } from './layout.js'
import type { Renderer } from './renderer.js'

const layout = markdownLayout(escapingDialect((character) => `\\${character}`))

/** A block that is whole in the message goes as the agent wrote it; any other is printed anew. */
export const markdown: Renderer = {
  print: (pieces) =>
    runsOf(pieces, (piece) => piece.origin)
      .map(({ key: origin, items }, index) => {
        const gap = index === 0 ? '' : items[0]?.tight ? '\n' : '\n\n'
        return gap + (origin?.pieces === items.length ? origin.source : layOut(items, layout))
      })
      .join(''),
}
