const FENCE = /^(\s*(?:[-*+] +|\d+[.)] +)?)(`{3,}(?![^`]*`)|~{3,})(.*)/
const CONTINUES_BLOCK = /^(\s|[-*+>]\s|\d+[.)]\s|$)/
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/

/** In characters: what can be parsed and laid out in about a tenth of a second. */
export const SLICE = 20_000
/** Each parse has a price of its own, which short blocks share. */
const MIN_JOINED = 1000

export interface Block {
  text: string
  /** How much of it is outside code fences. That is what takes time, and more than in proportion. */
  prose: number
}

interface Fence {
  /** Spaces, or the marker of a list item. */
  lead: string
  marks: string
  info: string
}

function fenceIn(line: string): Fence | undefined {
  const [, lead = '', marks, info = ''] = FENCE.exec(line) ?? []
  return marks ? { lead, marks, info } : undefined
}

const closes = ({ lead, marks, info }: Fence, open: Fence): boolean =>
  marks.startsWith(open.marks) && !(lead + info).trim() && lead.length < open.lead.length + 4

/**
 * Cuts Markdown where a blank line surely ends a block, so that only the last piece is parsed again as it grows.
 * A list, table or paragraph that is longer than a slice is also cut between its lines.
 */
export function blocksOf(markdown: string): Block[] {
  let block = { text: '', prose: 0 }
  const blocks = [block]
  let openFence: Fence | undefined
  let tableHead = ''
  let previous = '\n'
  for (const line of markdown.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const fence = fenceIn(line)
    const afterBlank = !previous.trim()
    if (afterBlank || fence) tableHead = ''
    const isDue = (afterBlank && !CONTINUES_BLOCK.test(line)) || (block.prose > SLICE && /^\S/.test(line))
    if (isDue && !openFence && block.text) {
      block = { text: tableHead, prose: tableHead.length }
      blocks.push(block)
    }
    block.text += line
    if (!openFence) {
      block.prose += line.length
      if (!tableHead && TABLE_RULE.test(line)) tableHead = previous + line
      openFence = fence
    } else if (fence && closes(fence, openFence)) openFence = undefined
    previous = line
  }
  return [...joined(blocks.slice(0, -1)), block]
}

function joined(blocks: Block[]): Block[] {
  const groups: Block[] = []
  for (const block of blocks) {
    const last = groups.at(-1)
    if (last && last.text.length + block.text.length < MIN_JOINED) {
      last.text += block.text
      last.prose += block.prose
    } else groups.push(block)
  }
  return groups
}
