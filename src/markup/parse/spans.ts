import type { Token } from 'markdown-it'
import { appendSpan, type Emphasis, isLink, type Mark, type Span, targetAfter } from '../document.js'
import { parseInline } from './parser.js'

const EMPHASIS_BY_TAG: Record<string, Emphasis> = { strong: 'bold', em: 'italic', s: 'strike' }

/** Other schemes can run code or mention a user, and a platform drops a link to a file or a bare host, target and all. */
const LINKABLE = /^(?:https?:\/\/[^\s/.]+\.[^\s/]|mailto:\S)/i

export function parseSpans(text: string): Span[] {
  const spans: Span[] = []
  readTokens(parseInline(text).tokens, [], spans)
  return spans
}

function readTokens(tokens: Token[], outerMarks: readonly Mark[], spans: Span[]): void {
  const enclosing: (readonly Mark[])[] = []
  let marks = outerMarks
  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as Token
    const emphasis = EMPHASIS_BY_TAG[token.tag]
    if (token.type === 'link_open') {
      const end = closingIndex(tokens, i)
      readLink(token, tokens.slice(i + 1, end), marks, spans)
      i = end
    } else if (token.type === 'image') {
      readLink(token, token.children ?? [], marks, spans)
    } else if (emphasis && token.nesting === 1) {
      enclosing.push(marks)
      if (!marks.includes(emphasis)) marks = [...marks, emphasis]
    } else if (emphasis) {
      marks = enclosing.pop() ?? outerMarks
    } else if (token.type === 'code_inline') {
      appendSpan(spans, { text: token.content, marks, code: true })
    } else {
      appendSpan(spans, { text: token.tag === 'br' ? '\n' : token.content, marks })
    }
  }
}

function closingIndex(tokens: Token[], opening: number): number {
  let index = opening
  for (let depth = 1; depth > 0; ) depth += tokens[++index]?.nesting ?? -1
  return index
}

/** An image is read as a link too, so that nothing is fetched. */
function readLink(token: Token, label: Token[], marks: readonly Mark[], spans: Span[]): void {
  const href = String(token.attrGet('href') ?? token.attrGet('src'))
  const labelText = label.reduce((text, part) => text + part.content, '').trim()
  if (labelText && LINKABLE.test(href) && !marks.some(isLink)) {
    readTokens(label, [...marks, { href }], spans)
  } else {
    readTokens(label, marks, spans)
    appendSpan(spans, { text: targetAfter(labelText, href), marks })
  }
  const title = token.attrGet('title')
  if (title) appendSpan(spans, { text: ` "${title}"`, marks })
}
