import type { Leaf } from '../document.js'
import { printGrid } from './grid.js'
import { bareText } from './inline.js'
import { DRAWN_LISTS, DRAWN_RULE, type Layout, layOut } from './layout.js'
import type { Renderer } from './renderer.js'

export function plainLeaf(leaf: Leaf): string {
  if ('spans' in leaf) return bareText(leaf.spans)
  if ('text' in leaf) return leaf.text
  return leaf.type === 'table' ? printGrid(leaf) : DRAWN_RULE
}

const layout: Layout = { ...DRAWN_LISTS, leaf: plainLeaf, quote: { prefix: '> ' } }

export const plain: Renderer = { print: (pieces) => layOut(pieces, layout) }
