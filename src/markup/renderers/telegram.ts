import { isLink, type Leaf } from '../document.js'
import { printGrid } from './grid.js'
import { type InlineStyle, inBold, printSpans } from './inline.js'
import { DRAWN_LISTS, DRAWN_RULE, type Layout, layOut } from './layout.js'
import type { Renderer } from './renderer.js'

/** Telegram loses formatting from about 100 on. */
const MOST_ENTITIES = 90
const TAGS = { bold: 'b', italic: 'i', strike: 's' }

function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

const inline: InlineStyle = {
  // Code and a link cannot share their text, and the link matters more.
  span: ({ text, code, marks }) =>
    code && !marks.some(isLink) ? `<code>${escapeHtml(text)}</code>` : escapeHtml(text),
  emphasis: (kind, inner) => `<${TAGS[kind]}>${inner}</${TAGS[kind]}>`,
  link: (inner, href) => `<a href="${escapeHtml(href).replaceAll('"', '&quot;')}">${inner}</a>`,
}

function preformatted(text: string, language?: string): string {
  const code = escapeHtml(text)
  return language ? `<pre><code class="language-${language}">${code}</code></pre>` : `<pre>${code}</pre>`
}

function printLeaf(leaf: Leaf): string {
  switch (leaf.type) {
    case 'paragraph':
      return printSpans(leaf.spans, inline)
    case 'heading':
      return printSpans(inBold(leaf.spans), inline)
    case 'code':
      return preformatted(leaf.text, leaf.language)
    case 'aside':
      return `<blockquote expandable>${escapeHtml(leaf.text)}</blockquote>`
    case 'table':
      return preformatted(printGrid(leaf))
    case 'rule':
      return DRAWN_RULE
  }
}

const layout: Layout = { ...DRAWN_LISTS, leaf: printLeaf, quote: { open: '<blockquote>', close: '</blockquote>' } }

export const telegram: Renderer = {
  print: (pieces) => layOut(pieces, layout),
  accepts: (html) => (html.match(/<(?!\/|code class)/g)?.length ?? 0) <= MOST_ENTITIES,
}
