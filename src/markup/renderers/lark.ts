import { markdownInline, markdownLayout } from './dialect.js'
import { asEntity, escapingDialect } from './escaping.js'
import { setOff } from './inline.js'
import { layOut } from './layout.js'
import type { Renderer } from './renderer.js'

const MOST_TABLES = 3
const PUNCTUATION = /[\p{P}\p{S}]/u

// Lark escapes by entities, which also keep `<at>` from mentioning anyone.
const layout = markdownLayout(
  escapingDialect(asEntity, (kind, inner, neighbours) => {
    // Standard Markdown does not read a mark between punctuation and a letter, as in `**注意：**这是`.
    const sides = { start: PUNCTUATION.test(inner.slice(0, 1)), end: PUNCTUATION.test(inner.slice(-1)) }
    return setOff(markdownInline.emphasis(kind, inner), neighbours, sides)
  }),
)

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}

export const lark: Renderer = {
  print: (pieces) => layOut(pieces, layout),
  accepts: (_text, pieces) => pieces.filter(({ leaf }) => leaf.type === 'table').length <= MOST_TABLES,
  // The limit is on the request, which is JSON that holds the content as a string of JSON.
  asCounted: (text) => jsonEscaped(jsonEscaped(text)),
}
