// The only escape sequences that a conversation can cause. All text passes `printable` before it is styled.
import { stripVTControlCharacters } from 'node:util'
import type { Leaf } from '../../markup/document.js'
import { parseBlocks } from '../../markup/parse/blocks.js'
import { widthOf } from '../../markup/renderers/grid.js'
import { type InlineStyle, inBold, printSpans } from '../../markup/renderers/inline.js'
import { DRAWN_LISTS, type Layout, layOut } from '../../markup/renderers/layout.js'
import { plainLeaf } from '../../markup/renderers/plain.js'
import { printable } from '../output.js'

const INDENT_ROOM = 6
const coloured = Boolean(process.stdout.isTTY) && !process.env.NO_COLOR

/** Line by line, so that any line can be shown without the others. */
const style =
  (on: number, off: number) =>
  (text: string): string =>
    coloured ? text.replace(/[^\n]+/g, (line) => `\x1b[${on}m${line}\x1b[${off}m`) : text

export const bold = style(1, 22)
export const dim = style(2, 22)
export const red = style(31, 39)
export const green = style(32, 39)
export const yellow = style(33, 39)
export const magenta = style(35, 39)
const cyan = style(36, 39)
const EMPHASES = { bold, italic: style(3, 23), strike: style(9, 29) }

const inline: InlineStyle = {
  span: ({ text, code }) => (code ? cyan(printable(text)) : printable(text)),
  emphasis: (kind, inner) => EMPHASES[kind](inner),
  link: (inner, href) => (inner === href ? inner : `${inner} ${dim(`(${printable(href)})`)}`),
}

/** Leaves room for the indent of a list. A word that is longer than a row is left to the terminal. */
function wrapped(line: string): string {
  const width = process.stdout.columns - INDENT_ROOM
  let column = 0
  return line.replace(/( *)([^ ]+)/g, (spaced, space: string, word: string) => {
    const length = widthOf(stripVTControlCharacters(word))
    const breaks = column > 0 && column + space.length + length > width
    column = length + (breaks ? 0 : column + space.length)
    return breaks ? `\n${word}` : spaced
  })
}

function printLeaf(leaf: Leaf): string {
  if ('spans' in leaf)
    return printSpans(leaf.type === 'heading' ? inBold(leaf.spans) : leaf.spans, inline).replace(/[^\n]+/g, wrapped)
  const text = printable(plainLeaf(leaf))
  return leaf.type === 'code' ? cyan(text) : text
}

const layout: Layout = { ...DRAWN_LISTS, leaf: printLeaf, quote: { prefix: '│ ' } }

export const styledMarkdown = (text: string): string => layOut(parseBlocks([{ type: 'markdown', text }]), layout)
