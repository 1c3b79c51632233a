import { type Piece, paragraphOf, standalone } from '../document.js'
import type { Block } from '../types.js'
import { codeLeaf, parseMarkdown } from './markdown.js'

export function parseBlocks(blocks: readonly Block[]): Piece[] {
  return blocks.filter((block) => block.text.trim()).flatMap(parseBlock)
}

function parseBlock(block: Block): Piece[] {
  // Platforms refuse half a surrogate pair.
  const text = block.text.toWellFormed().replace(/\r\n?/g, '\n')
  switch (block.type) {
    case 'markdown':
      return parseMarkdown(text)
    case 'text':
      return [standalone(paragraphOf(text))]
    case 'code':
      return [standalone(codeLeaf(text, block.language))]
    case 'aside':
      return [standalone({ type: 'aside', text })]
  }
}
