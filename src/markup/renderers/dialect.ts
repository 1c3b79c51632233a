// What the markups that are a kind of Markdown have in common.
import type { Leaf, Row, Span, Table } from '../document.js'
import { type InlineStyle, surround } from './inline.js'
import type { Layout } from './layout.js'
import { ZERO_WIDTH_SPACE } from './shield.js'

export interface Dialect {
  inline(spans: Span[]): string
  /** Keeps the lines of a printed paragraph from starting some other block. */
  guardLines(paragraph: string): string
  /** Stands for `|` in a table cell. */
  cellPipe: string
  deepestHeading: number
}

const MARKS = { bold: '**', italic: '*', strike: '~~' }
const COLUMN_RULES = { none: '---', left: ':--', center: ':-:', right: '--:' }

/** The first character of a heading, quote, bullet, rule, underline or table divider. */
export const BLOCK_START = /^(?:#(?=#{0,5}(?:\s|$))|>|[-+*](?=\s|$)|[-=:|](?=[-=:| \t]*$))/gm

export const markdownInline = {
  span: ({ text, code }) => (code ? codeSpan(text) : text),
  emphasis: (kind, inner) => surround(inner, MARKS[kind]),
  link(inner, href, { before }) {
    const target = href
      .replace(/[\s<>\\`|]/g, encodeURIComponent)
      .replaceAll('(', '%28')
      .replaceAll(')', '%29')
    // Right after an exclamation mark it would be an image.
    return `${before === '!' ? ZERO_WIDTH_SPACE : ''}[${inner}](${target})`
  },
} satisfies InlineStyle

export function markdownLayout(dialect: Dialect): Layout {
  return {
    leaf: (leaf) => printLeaf(leaf, dialect),
    bullet: '-',
    taskBox: { open: '[ ]', done: '[x]' },
    quote: { prefix: '> ' },
  }
}

function printLeaf(leaf: Leaf, dialect: Dialect): string {
  switch (leaf.type) {
    case 'paragraph':
      return dialect.guardLines(dialect.inline(leaf.spans))
    case 'heading': {
      const title = oneLine(leaf.spans, dialect)
      return leaf.level > dialect.deepestHeading ? dialect.guardLines(title) : `${'#'.repeat(leaf.level)} ${title}`
    }
    case 'code':
    case 'aside': {
      const fence = backticksAround(leaf.text, 3)
      return `${fence}${leaf.language ?? ''}\n${leaf.text}\n${fence}`
    }
    case 'table':
      return printTable(leaf, dialect)
    case 'rule':
      return '---'
  }
}

function printTable({ header, alignments, rows }: Table, dialect: Dialect): string {
  const cellsOf = (row: Row) => row.map((cell) => oneLine(cell, dialect).replaceAll('|', dialect.cellPipe))
  const divider = alignments.map((alignment) => COLUMN_RULES[alignment ?? 'none'])
  return [cellsOf(header), divider, ...rows.map(cellsOf)].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

function oneLine(spans: Span[], dialect: Dialect): string {
  return dialect.inline(spans).replaceAll('\n', ' ')
}

function codeSpan(text: string): string {
  const ticks = backticksAround(text, 1)
  // A reader takes one space off each end, if both have one.
  const padded = /^`|`$/.test(text) || (text.startsWith(' ') && text.endsWith(' ') && text.trim())
  return padded ? `${ticks} ${text} ${ticks}` : ticks + text + ticks
}

function backticksAround(text: string, fewest: number): string {
  const runs: string[] = text.match(/`+/g) ?? []
  return '`'.repeat(runs.reduce((count, run) => Math.max(count, run.length + 1), fewest))
}
