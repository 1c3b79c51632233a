// For the kinds of Markdown that can escape a character. Only what could be misread is escaped.
import { isLink } from '../document.js'
import { BLOCK_START, type Dialect, markdownInline } from './dialect.js'
import { type InlineStyle, printSpans } from './inline.js'

const MISREAD = [
  /\\(?![\p{L}\p{N}])/u,
  /`/,
  /(?<! )\*|\*(?! )/,
  /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
  /(?<=\S)~|~(?!\/)/,
  /<(?! |= )/,
  /&(?=#?\w+;)/,
  /(?<=!)\[|\](?=[(:])/,
]
  .map((pattern) => pattern.source)
  .join('|')

/** A URL is matched to be skipped: with an escape in it, it would lead elsewhere. */
const IN_TEXT = new RegExp(`https?://[\\w./~%?=#+:@-]*[a-zA-Z\\d/]|${MISREAD}`, 'gu')
const IN_LINK = new RegExp(`[[\\]]|${MISREAD}`, 'gu')
const ITEM_NUMBER_END = /(?<=^\d{1,9})[.)](?=\s|$)/gm
const INDENT_START = /^[ \t]/gm

export function asEntity(character: string): string {
  return `&#${character.codePointAt(0)};`
}

export function escapingDialect(
  escapeCharacter: (character: string) => string,
  emphasis: InlineStyle['emphasis'] = markdownInline.emphasis,
): Dialect {
  const style: InlineStyle = {
    ...markdownInline,
    emphasis,
    span(span) {
      if (span.code) return markdownInline.span(span)
      const hazards = span.marks.some(isLink) ? IN_LINK : IN_TEXT
      return span.text.replace(hazards, (found) => (found.length > 1 ? found : escapeCharacter(found)))
    },
  }
  return {
    inline: (spans) => printSpans(spans, style),
    guardLines: (paragraph) =>
      paragraph
        .replace(BLOCK_START, escapeCharacter)
        .replace(ITEM_NUMBER_END, escapeCharacter)
        .replace(INDENT_START, asEntity),
    cellPipe: '\\|',
    deepestHeading: 6,
  }
}
