import { type Emphasis, isLink, runsOf, type Span, targetAfter, textOf } from '../document.js'

/** The characters on either side of a marked stretch; empty at the edge of what holds it. */
export interface Neighbours {
  before: string
  after: string
}

export interface InlineStyle {
  span(span: Span): string
  emphasis(kind: Emphasis, inner: string, neighbours: Neighbours): string
  /** Without it, the target is spelled out after the label. */
  link?(inner: string, href: string, neighbours: Neighbours): string
}

export function printSpans(spans: readonly Span[], style: InlineStyle, depth = 0): string {
  const runs = runsOf(spans, (span) => span.marks[depth])
  return runs.reduce((printed, { key: mark, items }, index) => {
    if (!mark) return items.reduce((text, span) => text + style.span(span), printed)
    const inner = printSpans(items, style, depth + 1)
    const neighbours = {
      before: runs[index - 1]?.items.at(-1)?.text.at(-1) ?? '',
      after: runs[index + 1]?.items[0]?.text[0] ?? '',
    }
    if (!isLink(mark)) return printed + style.emphasis(mark, inner, neighbours)
    if (style.link) return printed + style.link(inner, mark.href, neighbours)
    return printed + inner + targetAfter(textOf(items), mark.href)
  }, '')
}

const BARE: InlineStyle = { span: (span) => span.text, emphasis: (_kind, inner) => inner }

/** Without marks, but with link targets. */
export function bareText(spans: readonly Span[]): string {
  return printSpans(spans, BARE)
}

/** A heading, where the markup has none. */
export function inBold(spans: readonly Span[]): Span[] {
  return spans.map((span) => ({ ...span, marks: ['bold', ...span.marks.filter((mark) => mark !== 'bold')] }))
}

/** Marks hold only when they touch their text, and on some platforms only within a line. */
export function surround(text: string, mark: string): string {
  return text.replace(/\S(?:[^\n]*\S)?/g, (line) => mark + line + mark)
}

/** Sets marked text off by a space from each neighbour that would keep its marks from being read. */
export function setOff(marked: string, { before, after }: Neighbours, sides = { start: true, end: true }): string {
  const space = (neighbour: string) => (/[\p{L}\p{N}]/u.test(neighbour) ? ' ' : '')
  return (sides.start ? space(before) : '') + marked + (sides.end ? space(after) : '')
}
