const FENCE = /^\s*(`{3,}|~{3,})(.*)/
const CONTINUES_BLOCK = /^(\s|[-*+>]\s|\d+[.)]\s|$)/

/** Cuts Markdown where a blank line surely ends a block, so that only the last piece is parsed again as it grows. */
export function blocksOf(markdown: string): string[] {
  const blocks: string[][] = [[]]
  let openFence: string | undefined
  let afterBlank = false
  for (const line of markdown.split('\n')) {
    if (afterBlank && !openFence && !CONTINUES_BLOCK.test(line)) blocks.push([])
    blocks.at(-1)?.push(line)
    const [, fence, rest] = FENCE.exec(line) ?? []
    if (!openFence) openFence = fence
    else if (fence?.startsWith(openFence) && !rest?.trim()) openFence = undefined
    afterBlank = !line.trim()
  }
  return blocks.map((lines) => lines.join('\n'))
}
