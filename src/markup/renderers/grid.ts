// A table as lines of text, for markups that have no tables.
import type { Alignment, Table } from '../document.js'
import { bareText } from './inline.js'

/** A longer cell sticks out, and does not widen every row. */
const WIDEST_COLUMN = 40
const DOUBLE_WIDTH = /[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]/gu

export function printGrid({ header, rows, alignments }: Table): string {
  const cells = [header, ...rows].map((row) => row.map(bareText))
  const widths: number[] = []
  for (const row of cells) {
    row.forEach((cell, column) => {
      widths[column] = Math.min(WIDEST_COLUMN, Math.max(widths[column] ?? 1, widthOf(cell)))
    })
  }
  const lines = cells.map((row) =>
    row
      .map((cell, column) => pad(cell, widths[column] ?? 0, alignments[column]))
      .join(' | ')
      .trimEnd(),
  )
  return lines.toSpliced(1, 0, widths.map((width) => '-'.repeat(width)).join('-+-')).join('\n')
}

export function widthOf(text: string): number {
  return text.replace(DOUBLE_WIDTH, '..').length
}

function pad(cell: string, width: number, alignment: Alignment): string {
  const padding = ' '.repeat(Math.max(0, width - widthOf(cell)))
  return alignment === 'right' ? padding + cell : cell + padding
}
