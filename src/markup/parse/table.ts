import type { Token } from 'markdown-it'
import type { Alignment, Row, Table } from '../document.js'
import { parseSpans } from './spans.js'

/** `tokens` are those of one table, and `lines` the source that they point into. */
export function readTable(tokens: Token[], lines: string[]): Table {
  const headerCells = tokens.slice(
    0,
    tokens.findIndex((token) => token.type === 'thead_close'),
  )
  const header = headerCells.filter((token) => token.type === 'inline').map((token) => parseSpans(token.content))
  const alignments = headerCells
    .filter((token) => token.type === 'th_open')
    .map((token) => String(token.attrGet('style')).split(':')[1] as Alignment)
  const [first, end] = tokens[0]?.map ?? [0, 0]
  return { type: 'table', alignments, header, rows: lines.slice(first + 2, end).map((line) => readRow(line, header)) }
}

const CELL = /((?:\\.|`[^`]{1,200}`|[^|\\`]+|[^|])*)(?:\||$)/gs

/** Agents leave pipes unescaped in code, and the parser would cut the code there and drop the surplus cells. */
function readRow(line: string, header: Row): Row {
  const inner = line.replace(/^[\s>]*\|?/, '').trimEnd()
  const cells = Array.from(inner.matchAll(CELL), (match) => match[1] ?? '').slice(0, -1)
  const surplus = cells.splice(header.length - 1)
  if (surplus.length > 0) cells.push(surplus.join('|'))
  return cells.map((cell) => parseSpans(cell.trim().replaceAll('\\|', '|')))
}
