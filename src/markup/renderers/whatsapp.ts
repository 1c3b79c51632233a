import type { Leaf, Span } from '../document.js'
import { printGrid } from './grid.js'
import { type InlineStyle, inBold, printSpans, setOff, surround } from './inline.js'
import { DRAWN_LISTS, DRAWN_RULE, type Layout, layOut } from './layout.js'
import type { Renderer } from './renderer.js'
import { shieldWords, ZERO_WIDTH_SPACE } from './shield.js'

const MARKS = { bold: '*', italic: '_', strike: '~' }
/** WhatsApp reads a mark only at the edge of a word. The tilde of `~/a` can close nothing. */
const MISREAD = /(?<![a-z\d])[*_]|[*_](?![a-z\d])|~(?![a-z\d/])|`/i
const QUOTE_OR_BULLET = /^(?=[>*-] )/gm

/** There is no longer fence to fall back on, so backticks that would end this one are kept apart. */
function monospace(text: string): string {
  return `\`\`\`${text.replace(/(?<=^|``)(?=`)|(?<=`)$/g, ZERO_WIDTH_SPACE)}\`\`\``
}

const inline: InlineStyle = {
  span({ text, code }) {
    if (!code) return text
    return text.includes('`') ? monospace(text) : surround(text, '`')
  },
  emphasis(kind, inner, neighbours) {
    // Chinese bears the spaces that the marks need; a Latin word would be broken by them.
    if (/[a-z]{2}/i.test(neighbours.before + inner[0]) || /[a-z]{2}/i.test(inner.at(-1) + neighbours.after))
      return inner
    return setOff(surround(inner, MARKS[kind]), neighbours)
  },
}

function printProse(spans: Span[]): string {
  const shielded = shieldWords(spans, (word) => MISREAD.test(word))
  return printSpans(shielded, inline).replace(QUOTE_OR_BULLET, ZERO_WIDTH_SPACE)
}

function printLeaf(leaf: Leaf): string {
  if ('spans' in leaf) return printProse(leaf.type === 'heading' ? inBold(leaf.spans) : leaf.spans)
  if (leaf.type === 'rule') return DRAWN_RULE
  return monospace(`\n${leaf.type === 'table' ? printGrid(leaf) : leaf.text}\n`)
}

const layout: Layout = { ...DRAWN_LISTS, bullet: '-', leaf: printLeaf, quote: { prefix: '> ' } }

export const whatsapp: Renderer = { print: (pieces) => layOut(pieces, layout) }
