// The form in the middle: a flat row of pieces, any stretch of which can be printed as a message by itself.

export type Emphasis = 'bold' | 'italic' | 'strike'
export type Mark = Emphasis | { href: string }

export interface Span {
  text: string
  /** Outermost first, and at most one of each kind. */
  marks: readonly Mark[]
  code?: boolean
}

export type Row = Span[][]
export type Alignment = 'left' | 'center' | 'right' | undefined

export interface Table {
  type: 'table'
  alignments: Alignment[]
  header: Row
  rows: Row[]
}

export type Leaf =
  | { type: 'paragraph'; spans: Span[] }
  | { type: 'heading'; level: number; spans: Span[] }
  | { type: 'code' | 'aside'; text: string; language?: string }
  | { type: 'rule' }
  | Table

export interface Item {
  type: 'item'
  /** As in `3.`; an item without one has a bullet. */
  number?: string
  /** Set for a task. */
  done?: boolean
}

/** Pieces in the same container share the same object. */
export type Container = Item | { type: 'quote' }

export interface Piece {
  leaf: Leaf
  /** Outermost first. */
  containers: readonly Container[]
  /** How many of the containers began before this piece. */
  continued: number
  /** No blank line parts it from the piece before. */
  tight?: boolean
  /** The top-level block that it is part of, as the agent wrote it. Unset when that is unfit to be passed on. */
  origin?: { source: string; pieces: number }
}

export function standalone(leaf: Leaf): Piece {
  return { leaf, containers: [], continued: 0 }
}

export function paragraphOf(text: string): Leaf {
  return { type: 'paragraph', spans: [{ text, marks: [] }] }
}

export function textOf(spans: readonly Span[]): string {
  return spans.reduce((text, span) => text + span.text, '')
}

export function isLink(mark: Mark): mark is { href: string } {
  return typeof mark === 'object'
}

/** What has to follow a label for its target to be known where there can be no link. */
export function targetAfter(label: string, href: string): string {
  if (!label) return href
  return !href || label === href || `mailto:${label}` === href ? '' : ` (${href})`
}

/** Joins neighbours that look alike, so that printing never sets one closing mark against the same opening one. */
export function appendSpan(spans: Span[], span: Span): void {
  if (!span.text) return
  const last = spans.at(-1)
  if (last && looksAlike(last, span)) spans[spans.length - 1] = { ...last, text: last.text + span.text }
  else spans.push(span)
}

function looksAlike(a: Span, b: Span): boolean {
  return a.code === b.code && a.marks.length === b.marks.length && a.marks.every((mark, i) => mark === b.marks[i])
}

/** Neighbours with the same key, in order. */
export function runsOf<T, Key>(items: readonly T[], keyOf: (item: T) => Key): { key: Key; items: T[] }[] {
  const runs: { key: Key; items: T[] }[] = []
  for (const item of items) {
    const key = keyOf(item)
    const last = runs.at(-1)
    if (last && last.key === key) last.items.push(item)
    else runs.push({ key, items: [item] })
  }
  return runs
}
