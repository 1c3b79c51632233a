import type { Token } from 'markdown-it'
import { isOpenFence } from './parse/markdown.js'
import { blockTokens } from './parse/parser.js'

/** These go on after a blank line. */
const RESUMABLE = new Set(['bullet_list_open', 'ordered_list_open', 'code_block'])
/** The start of a line that can no longer turn into an item or an indent. */
const ENDS_A_LIST = /^(?:[^\s\d*+-]|\*[^\s])/

/** The length of the longest prefix that ends between two top-level blocks, whatever text comes after. */
export function finishedLength(markdown: string): number {
  const lineStarts = [0, ...Array.from(markdown.matchAll(/\r?\n|\r(?=[^\n])/g), (end) => end.index + end[0].length)]
  const wholeLines = lineStarts.length - 1
  const wholeLength = lineStarts[wholeLines] ?? 0
  const blocks = blockTokens(markdown.slice(0, wholeLength)).filter((token) => token.level === 0 && token.map)
  const last = blocks.at(-1)
  if (!last?.map) return 0
  const endsInBlankLine = /^[ \t\r\n]*$/.test(markdown.slice(lineStarts[wholeLines - 1], wholeLength))
  if (isClosed(last, endsInBlankLine, markdown.slice(wholeLength))) return wholeLength
  return blocks.length > 1 ? (lineStarts[last.map[0]] ?? 0) : 0
}

function isClosed(block: Token, endsInBlankLine: boolean, nextLineSoFar: string): boolean {
  if (block.type === 'fence') return !isOpenFence(block)
  return endsInBlankLine && (!RESUMABLE.has(block.type) || ENDS_A_LIST.test(nextLineSoFar))
}
