// Deals pieces into messages.
import { type Piece, paragraphOf, standalone } from '../document.js'
import type { Fits } from '../printer.js'
import { plain, plainLeaf } from '../renderers/plain.js'
import { type Divisible, divisible } from './divisible.js'
import { largest } from './search.js'

/** A piece is cut only if no message could hold it whole. */
export function pack(pieces: readonly Piece[], fits: Fits): Piece[][] {
  const messages: Piece[][] = []
  let current: Piece[] = []

  function startMessage(...opening: Piece[]): void {
    if (current.length > 0) messages.push(current)
    current = opening
  }

  function moveToNextMessage(piece: Piece): void {
    const last = current.at(-1)
    if (last?.leaf.type === 'heading' && fits([last, piece])) startMessage(...current.splice(-1), piece)
    else startMessage(piece)
  }

  /** Returns what is left when not even the least part of it fits in an empty message. */
  function spread(piece: Piece, cut: Cut): Piece | undefined {
    const whole = divisible(piece)
    for (let from = 0; from < whole.length; ) {
      const to = cut(whole, from, (end) => fits([...current, whole.slice(from, end)]))
      if (to > from) current.push(whole.slice(from, to))
      else if (current.length === 0) return whole.slice(from, whole.length)
      if (to < whole.length) startMessage()
      from = to
    }
    return undefined
  }

  const insideGraphemesIfNeeded: Cut = (whole, from, fitsUpTo) => {
    const to = betweenGraphemes(whole, from, fitsUpTo)
    return to > from || current.length > 0 ? to : betweenCodePoints(whole, from, fitsUpTo)
  }

  function spreadAtAnyCost(piece: Piece): void {
    const tooOrnate = spread(piece, betweenGraphemes)
    const tooWide = tooOrnate && spread(asBareText(tooOrnate), insideGraphemesIfNeeded)
    if (tooWide) throw new RangeError('The limit on a message is too small to hold one character.')
  }

  for (let next = 0; next < pieces.length; next++) {
    const count = largest(pieces.length - next, (count) => fits([...current, ...pieces.slice(next, next + count)]))
    current = current.concat(pieces.slice(next, next + count))
    next += count
    const piece = pieces[next]
    if (!piece) break
    if (fits([piece])) moveToNextMessage(piece)
    else spreadAtAnyCost(piece)
  }
  startMessage()
  return messages
}

/** Where the part that begins at `from` is to end: `from` itself if nothing fits. */
type Cut = (whole: Divisible, from: number, fitsUpTo: (end: number) => boolean) => number

const betweenGraphemes: Cut = (whole, from, fitsUpTo) => {
  let to = from + largest(whole.length - from, (count) => fitsUpTo(from + count))
  if (to === whole.length) return to
  const atBreak = whole.lastBreak(from, to)
  to = atBreak > from ? atBreak : whole.lastBoundary(from, to)
  // Less text can print longer, when a character at its new end needs an escape.
  while (to > from && !fitsUpTo(to)) to = whole.lastBoundary(from, to - 1)
  return to
}

/** For a grapheme that is itself longer than a message. */
const betweenCodePoints: Cut = (whole, from, fitsUpTo) => {
  const isWhole = (end: number) => plainLeaf(whole.slice(from, end).leaf).isWellFormed()
  const endAfter = (count: number) => (isWhole(from + count) ? from + count : from + count - 1)
  return endAfter(largest(whole.length - from, (count) => fitsUpTo(endAfter(count))))
}

/** For when a link's target, a table's row or the depth of a list leaves no room for text. */
function asBareText(piece: Piece): Piece {
  const markers = plain.print([{ ...piece, leaf: paragraphOf('') }])
  return standalone(paragraphOf(`${markers}${markers && ' '}${plainLeaf(piece.leaf)}`))
}
