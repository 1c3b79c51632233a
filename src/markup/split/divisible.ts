// Where a piece that is too long for one message can be cut.
import { type Leaf, type Piece, type Span, textOf } from '../document.js'
import { largest } from './search.js'

/** Positions count the rows of a table, and the UTF-16 units of anything else. */
export interface Divisible {
  length: number
  slice(from: number, to: number): Piece
  /** The last place up to `to` that ends a line, sentence or word without wasting much room, or else `from`. */
  lastBreak(from: number, to: number): number
  /** The first place from `from` to about `to` that starts a line, else a word, else a grapheme. */
  firstBreak(from: number, to: number): number
  /** The last place up to `to` that cuts no grapheme, which may be `from`. */
  lastBoundary(from: number, to: number): number
}

const graphemes = new Intl.Segmenter()

/** From best to worst. Each matches up to the last break of its kind. */
const CODE_BREAKS = [/^.*\n/s]
const PROSE_BREAKS = [...CODE_BREAKS, /^.*(?:[.!?] |[。！？])/s, /^.*[ \t，、；]/s]

export function divisible(piece: Piece): Divisible {
  const { leaf, containers, continued, tight } = piece
  const part = (leaf: Leaf, from: number): Piece => ({
    leaf,
    containers,
    continued: from === 0 ? continued : containers.length,
    tight: from === 0 && tight,
  })
  if ('spans' in leaf) {
    const sliceSpans = spanSlicer(leaf.spans)
    return divideText(textOf(leaf.spans), PROSE_BREAKS, (from, to) =>
      part({ ...leaf, spans: sliceSpans(from, to) }, from),
    )
  }
  if ('text' in leaf) {
    const breaks = leaf.type === 'code' ? CODE_BREAKS : PROSE_BREAKS
    return divideText(leaf.text, breaks, (from, to) => part({ ...leaf, text: leaf.text.slice(from, to) }, from))
  }
  const anywhere = (_from: number, to: number) => to
  return {
    length: leaf.type === 'table' ? Math.max(1, leaf.rows.length) : 1,
    slice: (from, to) => part(leaf.type === 'table' ? { ...leaf, rows: leaf.rows.slice(from, to) } : leaf, from),
    firstBreak: (from) => from,
    lastBreak: anywhere,
    lastBoundary: anywhere,
  }
}

function divideText(text: string, breaks: RegExp[], slice: Divisible['slice']): Divisible {
  function lastBoundary(from: number, to: number): number {
    // A segmenter's cost follows its whole input, so it gets only this stretch and the character after.
    return from + (graphemes.segment(text.slice(from, to + 2)).containing(to - from)?.index ?? to - from)
  }
  return {
    length: text.length,
    // The end of a message stands for the line break that it was cut at.
    slice: (from, to) => slice(from, to < text.length && text[to - 1] === '\n' ? to - 1 : to),
    firstBreak(from, to) {
      const stretch = text.slice(from, to)
      const afterBreak = stretch.indexOf('\n') + 1 || stretch.indexOf(' ') + 1
      return lastBoundary(0, afterBreak ? from + afterBreak : to)
    },
    lastBreak(from, to) {
      const half = (from + to) >>> 1
      for (const pattern of breaks) {
        const upToBreak = pattern.exec(text.slice(half, to))?.[0]
        if (upToBreak) return lastBoundary(from, half + upToBreak.length)
      }
      return from
    },
    lastBoundary,
  }
}

function spanSlicer(spans: Span[]): (from: number, to: number) => Span[] {
  const starts = [0]
  for (const span of spans) starts.push((starts.at(-1) ?? 0) + span.text.length)
  const startOf = (index: number) => starts[index] ?? 0
  const indexAt = (position: number) => largest(spans.length - 1, (index) => startOf(index) <= position)
  return (from, to) => {
    const first = indexAt(from)
    return spans.slice(first, indexAt(to - 1) + 1).flatMap((span, offset) => {
      const start = startOf(first + offset)
      const text = span.text.slice(Math.max(0, from - start), to - start)
      return text ? [{ ...span, text }] : []
    })
  }
}
