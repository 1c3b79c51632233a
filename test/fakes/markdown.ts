const FENCED = /^ *(?<fence>`{3,}|~{3,})[^`\n]*\n(?<block>[\s\S]*?)\n? *^ *\k<fence>[`~]* *$/
const INLINE_CODE = /(?<!`)(?<ticks>`+)(?!`)(?<span>.*?[^`\n])\k<ticks>(?!`)/
const BOLD = /\*\*(?<strong>\S(?:.*?\S)??)\*\*/
const MARKED = new RegExp([FENCED, INLINE_CODE, BOLD].map(({ source }) => source).join('|'), 'gm')

/** Markdown as WeChat and Lark show it. A mark that is never closed stays visible, and so does a backslash. */
export function display(markdown) {
  const bold = []
  const code = []
  const unmark = (marked) =>
    marked.replace(MARKED, (...match) => {
      const { block, span, strong } = match.at(-1)
      const shown = strong ? unmark(strong) : (block ?? span.replace(/^ (.+) $/, '$1'))
      const list = strong ? bold : code
      list.push(shown)
      return shown
    })
  return { text: unmark(markdown), bold, code }
}
