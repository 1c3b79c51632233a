const MONOSPACE = /```\n?(?<block>[\s\S]+?)\n?```/
const INLINE_CODE = /`(?<span>[^`\n]+)`/
const EMPHASIS = /(?<![\p{L}\d])(?<mark>[*_~])(?<inner>\S(?:.*?\S)??)\k<mark>(?![\p{L}\d])/u
const MARKED = new RegExp([MONOSPACE, INLINE_CODE, EMPHASIS].map(({ source }) => source).join('|'), 'gu')

/** WhatsApp's markup as a phone shows it. A mark counts only at the edge of a word. */
export function display(markup) {
  const spans = { bold: [], code: [] }
  const read = (marked) =>
    marked.replace(MARKED, (...match) => {
      const { block, span, mark, inner } = match.at(-1)
      const text = mark ? read(inner) : (block ?? span)
      if (!mark) spans.code.push(text)
      if (mark === '*') spans.bold.push(text)
      return text
    })
  return { text: read(markup), ...spans }
}
