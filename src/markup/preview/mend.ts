// Makes Markdown that stops in mid-stream look as it will once more has come.
import { isOpenFence } from '../parse/markdown.js'
import { blockTokens, parseInline } from '../parse/parser.js'

const HALF_CHARACTER = /[\ud800-\udbff]$/
const HALF_CLOSING_FENCE = /\n[ \t>]*[`~]+$/
/** A line that does not yet show what it starts. */
const ONLY_MARKS = /^[\s>#*+`~_=|:-]*(?:(?<=[-*+] )\[[ xX]?\]?)?$/
const ROW = /^[\s>]*\|/
/** `[label`, `[label]` or `[label](target`, but not the index in `a[0`. */
const HALF_LINK = /!?(?<![\w\]\\])\[[^[\]\n]{0,200}(?:\](?:\([^)\n]{0,2000})?)?$/
const DANGLING_MARKS = /(?<=\s)[*_~]{1,3}$/

export function mend(growing: string): string {
  const markdown = growing.replace(HALF_CHARACTER, '').replace(/\r\n?/g, '\n')
  const lineStart = markdown.lastIndexOf('\n') + 1
  const lastLine = markdown.slice(lineStart)
  const last = blockTokens(markdown).findLast((token) => token.map)
  if (last?.type === 'fence') return isOpenFence(last) ? markdown.replace(HALF_CLOSING_FENCE, '') : markdown
  if (last?.type === 'code_block') return markdown
  const isUnsettled = last?.type === 'tr_open' || ROW.test(lastLine) || ONLY_MARKS.test(lastLine)
  return mendProse(isUnsettled ? markdown.slice(0, lineStart) : markdown)
}

function mendProse(markdown: string): string {
  const tokens = blockTokens(markdown)
  const index = tokens.findLastIndex((token) => token.map)
  const prose = tokens[index]
  const text = markdown.trimEnd()
  const isOver = /\n\s*\n/.test(markdown.slice(text.length))
  if (prose?.type !== 'inline' || isOver || !text.endsWith(prose.content.slice(-1))) return markdown
  const lineStart = text.lastIndexOf('\n') + 1
  // A table's header is mere text until its divider has come.
  if (ROW.test(text.slice(lineStart))) return text.slice(0, lineStart)
  const { heldBack, closing } = mendInline(prose.content)
  return text.slice(0, text.length - heldBack).trimEnd() + closing
}

/** How much to take off the end of a paragraph, and what to put there. */
function mendInline(paragraph: string): { heldBack: number; closing: string } {
  const code = openCode(paragraph)
  let kept = paragraph
  if (!code) kept = withoutHalfLink(kept).replace(DANGLING_MARKS, '')
  else if (code.start + code.ticks.length === paragraph.length) kept = kept.slice(0, code.start)
  else return { heldBack: 0, closing: code.ticks + closingMarks(paragraph + code.ticks) }
  // Half of a closing `**` would pair up wrongly.
  if (closingMarks(kept)) kept = kept.replace(/[*~]{1,3}$/, '')
  return { heldBack: paragraph.length - kept.length, closing: closingMarks(kept.trimEnd()) }
}

function withoutHalfLink(paragraph: string): string {
  const half = HALF_LINK.exec(paragraph)
  const isInCode = half && openCode(paragraph.slice(0, half.index))
  return half && !isInCode ? paragraph.slice(0, half.index) : paragraph
}

function openCode(paragraph: string): { start: number; ticks: string } | undefined {
  let open: { start: number; ticks: string } | undefined
  for (const { 0: ticks, index: start } of paragraph.matchAll(/`+/g)) {
    if (open?.ticks === ticks) open = undefined
    else if (!open && paragraph[start - 1] !== '\\') open = { start, ticks }
  }
  return open
}

function closingMarks(paragraph: string): string {
  const { delimiters } = parseInline(paragraph)
  const closers = new Set(delimiters.map((delimiter) => delimiter.end))
  return delimiters
    .filter(({ open, end }, index) => open && end < 0 && !closers.has(index))
    .map(({ marker }) => String.fromCharCode(marker).replace('~', '~~'))
    .reverse()
    .join('')
    .replace(/_{2,}/g, '') // More likely a name such as `__proto` than bold.
}
