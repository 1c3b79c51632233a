// Sets leaves in their lists and quotes.
import type { Container, Item, Leaf, Piece } from '../document.js'

export interface Layout {
  leaf(leaf: Leaf): string
  bullet: string
  taskBox: { open: string; done: string }
  /** Starts each line of a quote, or goes around the outermost one. */
  quote: { prefix: string } | { open: string; close: string }
  /** Code and tables are not indented, since the markup would take the indent for part of them. */
  flushCode?: boolean
}

/** For markups that have no lists and rules of their own. */
export const DRAWN_LISTS = { bullet: '•', taskBox: { open: '☐', done: '☑' }, flushCode: true }
export const DRAWN_RULE = '———'

export function layOut(pieces: readonly Piece[], layout: Layout): string {
  const tags = 'open' in layout.quote ? layout.quote : { open: '', close: '' }
  const begunHere = new Set<Container>()
  let message = ''
  pieces.forEach((piece, index) => {
    const previous = pieces[index - 1]
    const quote = outerQuote(piece)
    let lead = ''
    let indent = ''
    let blankLine = ''
    piece.containers.forEach((container, depth) => {
      const begins = depth >= piece.continued
      if (begins) begunHere.add(container)
      // Without its marker, an indent at the top of a message would read as code.
      if (container.type === 'item' && !begunHere.has(container)) return
      const step = indentOf(container, layout)
      lead += container.type === 'item' && begins ? markerOf(container, layout) : step
      indent += step
      if (!begins) blankLine = indent.trimEnd()
    })
    if (previous) message += isTight(previous, piece) ? '\n' : `\n${blankLine}\n`
    if (quote && quote !== outerQuote(previous)) message += tags.open
    message += setLeaf(piece.leaf, lead, indent, layout)
    if (quote && quote !== outerQuote(pieces[index + 1])) message += tags.close
  })
  return message
}

function outerQuote(piece: Piece | undefined): Container | undefined {
  return piece?.containers.find((container) => container.type === 'quote')
}

/** Not every reader of Markdown tells a table, a rule or the end of a quote from the text that touches it. */
function isTight(previous: Piece, piece: Piece): boolean {
  if (outerQuote(previous) && !outerQuote(piece)) return false
  return Boolean(piece.tight) && [previous, piece].every(({ leaf }) => leaf.type !== 'table' && leaf.type !== 'rule')
}

function markerOf({ number, done }: Item, { bullet, taskBox }: Layout): string {
  const box = done === undefined ? '' : `${done ? taskBox.done : taskBox.open} `
  return `${number ?? bullet} ${box}`
}

function indentOf(container: Container, { quote, bullet }: Layout): string {
  if (container.type === 'item') return ' '.repeat((container.number ?? bullet).length + 1)
  return 'prefix' in quote ? quote.prefix : ''
}

function setLeaf(leaf: Leaf, lead: string, indent: string, layout: Layout): string {
  const body = layout.leaf(leaf)
  if (!lead) return body
  if (!body) return lead.trimEnd()
  if (layout.flushCode && (leaf.type === 'code' || leaf.type === 'table')) {
    return lead === indent ? body : `${lead.trimEnd()}\n${body}`
  }
  return lead + body.replaceAll('\n', `\n${indent}`)
}
