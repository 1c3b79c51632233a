// From markdown-it's tokens to pieces.
import type { Token } from 'markdown-it'
import { type Container, type Leaf, type Piece, paragraphOf } from '../document.js'
import { blockTokens } from './parser.js'
import { parseSpans } from './spans.js'
import { readTable } from './table.js'

const TASK_BOX = /^\[([ xX])\] +/

export function parseMarkdown(markdown: string): Piece[] {
  const lines = markdown.split('\n')
  return topLevelBlocks(blockTokens(markdown)).flatMap((tokens) => {
    const pieces = readBlock(tokens, lines)
    const source = lines.slice(...(tokens[0]?.map ?? [0, 0])).join('\n')
    if (source.includes('![') || tokens.some(isOpenFence)) return pieces
    const origin = { source: source.trimEnd(), pieces: pieces.length }
    for (const piece of pieces) piece.origin = origin
    return pieces
  })
}

export function isOpenFence({ type, map, content }: Token): boolean {
  if (type !== 'fence' || !map) return false
  const contentLines = content ? content.replace(/\n$/, '').split('\n').length : 0
  return map[1] - map[0] < contentLines + 2
}

function topLevelBlocks(tokens: Token[]): Token[][] {
  const blocks: Token[][] = []
  for (const token of tokens) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([])
    blocks.at(-1)?.push(token)
  }
  return blocks
}

function readBlock(tokens: Token[], lines: string[]): Piece[] {
  const pieces: Piece[] = []
  const containers: Container[] = []
  let continued = 0
  let line = 0

  function add(leaf: Leaf): void {
    const tight = /[^\s>]/.test(lines[line - 1] ?? '')
    pieces.push({ leaf, containers: [...containers], continued, tight })
    continued = containers.length
  }

  function readProse(text: string, opener: Token | undefined): Leaf {
    if (opener?.type === 'heading_open') {
      if (!text) return paragraphOf(opener.markup)
      return { type: 'heading', level: opener.markup.length, spans: parseSpans(text) }
    }
    const item = containers[continued] && containers.at(-1)
    const box = TASK_BOX.exec(text)
    if (item?.type !== 'item' || !box) return { type: 'paragraph', spans: parseSpans(text) }
    item.done = box[1] !== ' '
    return { type: 'paragraph', spans: parseSpans(text.slice(box[0].length)) }
  }

  for (let i = 0; i < tokens.length; i++) {
    const token = tokens[i] as Token
    line = token.map?.[0] ?? line
    switch (token.type) {
      case 'blockquote_open':
        containers.push({ type: 'quote' })
        break
      case 'list_item_open':
        containers.push({ type: 'item', number: token.info ? token.info + token.markup : undefined })
        break
      case 'blockquote_close':
      case 'list_item_close':
        // An empty item still shows its marker: a bare `42.` may be the whole answer.
        if (continued < containers.length) add(paragraphOf(''))
        containers.pop()
        continued = containers.length
        break
      case 'inline':
        add(readProse(token.content, tokens[i - 1]))
        break
      case 'fence':
      case 'code_block':
        if (token.content.trim()) add(codeLeaf(token.content, token.info))
        break
      case 'hr':
        add({ type: 'rule' })
        break
      case 'table_open': {
        const start = i
        while (tokens[i]?.type !== 'table_close') i++
        add(readTable(tokens.slice(start, i), lines))
        break
      }
    }
  }
  return pieces
}

/** The language is printed unescaped in every markup, so only a harmless one is kept. */
export function codeLeaf(text: string, info = ''): Leaf {
  return { type: 'code', text: text.replace(/\n$/, ''), language: /^[\w+#.:/-]{1,80}/.exec(info.trim())?.[0] }
}
