// Markdown, less what Tencent's own client code strips: images, the two smallest headings, and italics around CJK.
import { isLink, type Span } from '../document.js'
import { BLOCK_START, markdownInline, markdownLayout } from './dialect.js'
import { type InlineStyle, printSpans } from './inline.js'
import { layOut } from './layout.js'
import type { Renderer } from './renderer.js'
import { shieldWords, ZERO_WIDTH_SPACE } from './shield.js'

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u
const MISREAD = /[*`]|(?<![a-z\d])_|_(?![a-z\d])|~~|!\[|\]\(/i

function isMisread(word: string, { marks }: Span): boolean {
  return MISREAD.test(word) || (marks.some(isLink) && /[[\]]/.test(word))
}

const style: InlineStyle = {
  ...markdownInline,
  emphasis: (kind, inner) => (kind === 'italic' && CJK.test(inner) ? inner : markdownInline.emphasis(kind, inner)),
}

const layout = markdownLayout({
  inline: (spans) => printSpans(shieldWords(spans, isMisread), style),
  guardLines: (paragraph) => paragraph.replace(BLOCK_START, `${ZERO_WIDTH_SPACE}$&`),
  cellPipe: '｜',
  deepestHeading: 4,
})

export const wechat: Renderer = { print: (pieces) => layOut(pieces, layout) }
