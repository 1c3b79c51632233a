// Takes the end of a long answer without parsing what comes before.
import type { Block } from '../types.js'

const FENCE_OR_DIVIDER = /^([ \t>]*(?:[-*+] +|\d{1,9}[.)] +)?)(?:(`{3,}|~{3,})(.*)|\|[ :]*-[-:| ]*)$/gm

/** About the last `length` characters, and whether anything was left out. */
export function lastBlocks(blocks: readonly Block[], length: number): { blocks: Block[]; isCut: boolean } {
  const kept: Block[] = []
  let room = length
  for (const block of blocks.toReversed()) {
    if (block.text.length > room) {
      const start = cutPoint(block.text, room)
      const text = block.type === 'markdown' ? resumeAt(block.text, start) : block.text.slice(start)
      return { blocks: [{ ...block, text }, ...kept.reverse()], isCut: true }
    }
    kept.push(block)
    room -= block.text.length
  }
  return { blocks: kept.reverse(), isCut: false }
}

/** From best to worst: before a line that is not indented, any line, any character. */
const CUT_POINTS = [/(?<=\n)\S/, /(?<=\n)./, /[^\udc00-\udfff]/]

/** Leaves at least half of the room filled. */
function cutPoint(text: string, room: number): number {
  const earliest = text.length - room
  const stretch = text.slice(earliest, earliest + room / 2)
  return earliest + (CUT_POINTS.map((point) => stretch.search(point)).find((index) => index >= 0) ?? 0)
}

/** The Markdown from `start` on, behind the opening of the fence or the head of the table that `start` is in. */
function resumeAt(markdown: string, start: number): string {
  let fence: { prefix: string; marks: string; info: string } | undefined
  let divider: { start: number; end: number } | undefined
  for (const match of markdown.slice(0, start).matchAll(FENCE_OR_DIVIDER)) {
    const [line, prefix = '', marks, info = ''] = match
    if (fence) {
      const closes = marks?.startsWith(fence.marks) && !info.trim() && prefix.length < fence.prefix.length + 4
      if (closes) fence = undefined
    } else if (!marks) {
      divider = { start: match.index, end: match.index + line.length }
    } else if (marks.startsWith('~') || !info.includes('`')) {
      fence = { prefix, marks, info: info.slice(0, 100) }
    }
  }
  const rest = markdown.slice(start)
  if (fence) return outdent(`${fence.prefix.replace(/[^\s>]/g, ' ')}${fence.marks}${fence.info}\n${rest}`)
  if (divider && !/\n(?![ \t>]*\|)/.test(markdown.slice(divider.end, start + 40).replace(/\n[ \t>]*$/, ''))) {
    const head = markdown.slice(markdown.lastIndexOf('\n', divider.start - 2) + 1, divider.end)
    if (head.length < rest.length) return outdent(`${head}\n${rest}`)
  }
  return outdent(rest)
}

/** Lines cut out of a list would read as code. */
function outdent(markdown: string): string {
  const indent = markdown.search(/[^ ]/)
  if (indent <= 0) return markdown
  const end = markdown.search(/\n\S|$/)
  return markdown.slice(0, end).replace(new RegExp(`^ {1,${indent}}`, 'gm'), '') + markdown.slice(end)
}
