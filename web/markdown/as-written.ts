// A remark plugin that leaves alone the names, paths, globs and sums that agents write outside code spans.
import { literalAt, starsAt } from '../../src/markup/parse/as-written.js'

// As much of micromark's interface as is used here.
type State = (code: number) => State | undefined
type Effects = Record<'enter' | 'exit', (type: 'data') => void> & { consume(code: number): void }
interface Tokenizer {
  now(): { offset: number }
  events: [edge: 'enter' | 'exit', token: { _open?: boolean; _close?: boolean }][]
}

const STARS = /\*+/y

function isInEmphasis({ events }: Tokenizer): boolean {
  let depth = 0
  for (const [edge, { _open, _close }] of events) {
    if (edge === 'enter') depth += _close && depth > 0 ? -1 : _open ? 1 : 0
  }
  return depth > 0
}

function literalLength(source: string, tokenizer: Tokenizer): number {
  const start = tokenizer.now().offset
  const literal = literalAt(source, start)
  STARS.lastIndex = start
  const stars = STARS.exec(source)?.[0].length
  if (literal || !stars) return literal?.length ?? 0
  const { mayOpen, mayClose } = starsAt(source, start, stars)
  return mayOpen || (mayClose && isInEmphasis(tokenizer)) ? 0 : stars
}

/** It takes the source, as micromark shows its rules only one character at a time. */
export function remarkAsWritten(
  this: { data(): object },
  { source, isWhole }: { source: string; isWhole: boolean },
): void {
  function tokenize(this: Tokenizer, effects: Effects, ok: State, nok: State): State {
    let left = literalLength(source, this)
    if (left === 0) return nok
    effects.enter('data')
    return function take(code) {
      effects.consume(code)
      if (--left > 0) return take
      effects.exit('data')
      return ok
    }
  }
  const text = Object.fromEntries([...'*_\\<['].map((mark) => [mark.charCodeAt(0), { tokenize }]))
  // A link's definition would vanish from the text, and a block of HTML would lose its line breaks.
  // A footnote would vanish too, from a piece of the text that does not refer to it.
  const disable = { null: ['definition', 'htmlFlow', ...(isWhole ? [] : ['gfmFootnoteDefinition'])] }
  const data: { micromarkExtensions?: object[] } = this.data()
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { text, disable }]
}
