// Prints a message in a format, and tells whether it would fit.
import { type Leaf, type Piece, textOf } from './document.js'
import { measure } from './measure.js'
import { lark } from './renderers/lark.js'
import { markdown } from './renderers/markdown.js'
import { plain, plainLeaf } from './renderers/plain.js'
import type { Renderer } from './renderers/renderer.js'
import { telegram } from './renderers/telegram.js'
import { wechat } from './renderers/wechat.js'
import { whatsapp } from './renderers/whatsapp.js'
import type { Format, Markup, Rendered } from './types.js'

const RENDERERS: Record<Markup, Renderer> = {
  'telegram-html': telegram,
  'wechat-markdown': wechat,
  'lark-markdown': lark,
  whatsapp,
  markdown,
  plain,
}

export type Fits = (message: readonly Piece[]) => boolean

export function print(message: readonly Piece[], { markup }: Format): Rendered {
  return { text: RENDERERS[markup].print(message), plain: plain.print(message) }
}

/** An item's marker is something to show, but a quote around nothing is not. */
export function isBlank(message: readonly Piece[]): boolean {
  return message.every(
    ({ leaf, containers, continued }) =>
      containers.slice(continued).every(({ type }) => type === 'quote') && !plainLeaf(leaf).trim(),
  )
}

/** Tries by printing, so that no estimate of what tags and escapes add can be wrong. */
export function fitsIn({ markup, maxText }: Format): Fits {
  const { print, accepts = () => true, asCounted = (text) => text } = RENDERERS[markup]
  const isShort = (text: string) => measure(asCounted(text), maxText.unit) <= maxText.length
  return (message) => {
    if (message.reduce((sum, { leaf }) => sum + leastLength(leaf), 0) > maxText.length) return false
    const text = print(message)
    return isShort(text) && accepts(text, message) && (markup === 'plain' || isShort(plain.print(message)))
  }
}

/** Spares printing what is far too long. */
function leastLength(leaf: Leaf): number {
  if ('spans' in leaf) return textOf(leaf.spans).length
  if ('text' in leaf) return leaf.text.length
  return leaf.type === 'table' ? leaf.rows.length : 0
}
