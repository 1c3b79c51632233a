import { type Piece, paragraphOf, standalone } from '../document.js'
import { parseBlocks } from '../parse/blocks.js'
import { type Fits, fitsIn, isBlank, print } from '../printer.js'
import { divisible } from '../split/divisible.js'
import { pack } from '../split/pack.js'
import { largest } from '../split/search.js'
import type { Block, Format } from '../types.js'
import { mend } from './mend.js'
import { lastBlocks } from './window.js'

const ELLIPSIS = standalone(paragraphOf('…'))
/** How many messages' worth of source is read. More than one, since marks and padding take no room when printed. */
const WINDOW_IN_MESSAGES = 4

/** One message that shows a growing answer: all of it if it fits, else its end. Empty if there is nothing to show. */
export function renderPreview(blocks: Block[], format: Format): string {
  const window = lastBlocks(blocks, WINDOW_IN_MESSAGES * format.maxText.length)
  const growing = window.blocks.at(-1)
  if (growing?.type === 'markdown') window.blocks.splice(-1, 1, { ...growing, text: mend(growing.text) })
  const pieces = parseBlocks(window.blocks)
  const fits = fitsIn(format)
  const fitsAfterEllipsis: Fits = (tail) => fits(afterEllipsis(tail))
  const message = !window.isCut && fits(pieces) ? pieces : afterEllipsis(tailOf(pieces, fitsAfterEllipsis))
  return isBlank(message) ? '' : print(message, format).text
}

function afterEllipsis([first, ...rest]: readonly Piece[]): Piece[] {
  return first ? [ELLIPSIS, { ...first, tight: false }, ...rest] : [ELLIPSIS]
}

function tailOf(pieces: Piece[], fits: Fits): Piece[] {
  const start = pieces.length - largest(pieces.length, (count) => fits(pieces.slice(-count)))
  const whole = pieces.slice(start)
  const before = pieces[start - 1]
  if (!before) return whole
  const end = endOf(before, (part) => fits([part, ...whole]))
  if (end) return [end, ...whole]
  // Only packing knows how to show a piece whose least part is too long.
  return whole.length > 0 ? whole : (pack([before], fits).at(-1) ?? [])
}

/** As much of the end of a piece as fits, from the start of a line or word if one is near. */
function endOf(piece: Piece, fits: (part: Piece) => boolean): Piece | undefined {
  const { length, slice, firstBreak } = divisible(piece)
  const count = largest(length, (count) => fits(slice(length - count, length)))
  const earliest = length - count
  const part = slice(firstBreak(earliest, earliest + Math.floor(count / 8)), length)
  return count > 0 && fits(part) ? part : undefined
}
