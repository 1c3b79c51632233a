// markdown-it, taught to leave alone the names, paths, globs and sums that coding agents write outside code spans.
import MarkdownIt, { type StateBlock, type StateInline, type Token } from 'markdown-it'
import cjkFriendly from 'markdown-it-cjk-friendly'

/** A quote takes one level and a list two. */
const DEEPEST_LEVEL = 20

export const parser = new MarkdownIt({ html: false, maxNesting: DEEPEST_LEVEL + 4 }).use(cjkFriendly)

// A link definition would vanish from the text, and both it and an underline change what came, or was sent, before.
parser.disable(['reference', 'lheading'])
// Inline text is parsed leaf by leaf, where it is needed.
parser.core.ruler.enableOnly(['normalize', 'block'])
// Targets are judged when spans are built, and shown as written.
parser.validateLink = () => true
parser.normalizeLink = parser.normalizeLinkText = (url) => url

export function blockTokens(markdown: string): Token[] {
  return parser.parse(markdown, {})
}

/** Past its nesting limit markdown-it drops text, so just short of that a line is taken as it stands. */
function tooDeep(state: StateBlock, line: number): boolean {
  if (state.level < DEEPEST_LEVEL) return false
  state.line = line + 1
  const token = state.push('inline', '', 0)
  token.content = state.getLines(line, state.line, state.blkIndent, false).trim()
  token.map = [line, state.line]
  return true
}
parser.block.ruler.before('blockquote', 'too_deep', tooDeep)

// A quote ends with its last `>`, as in chat apps. Looking ahead for unmarked lines that go on with it is quadratic.
// Last in the chain, this rule is only ever asked whether a line ends a block.
parser.block.ruler.push('quote_end', (state) => state.parentType === 'blockquote', { alt: ['blockquote'] })

// Each pattern starts at a character where markdown-it stops to try its rules. Bounds keep a failed try cheap.
const LITERAL = new RegExp(
  [
    // The rest of a URL, short of the punctuation around it.
    /(?<=[a-z]):\/\/(?:[\w\-.~:/?#@!$&+,;=%]|\*(?!\*)){0,2000}[a-zA-Z\d/=]/,
    // A Windows path, known by its drive or by a backslash that escapes nothing.
    /(?:(?<=\b[A-Za-z]:)|(?=[\\\w.$~-]{0,60}\\[\p{L}\p{N}]))\\[\\\p{L}\p{N}_.$~-]*/u,
    // A shell command that goes on in the next line.
    /\\(?=\n)/,
    // `__init__`
    /(?<!\w)__[a-zA-Z\d]\w{0,60}?__(?!\w)/,
    // `**/dist/**`
    /\*\*\/[\w./-]{1,100}\/\*\*/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'uy',
)

function literal(state: StateInline, silent: boolean): boolean {
  LITERAL.lastIndex = state.pos
  const text = LITERAL.exec(state.src)?.[0].slice(0, state.posMax - state.pos)
  if (!text) return false
  if (!silent) state.pending += text
  state.pos += text.length
  return true
}
parser.inline.ruler.after('text', 'literal', literal)

// These see a run of stars with one character before it and two after.
/** `2*3`, `x**2`, `src/*`, `src/**` before a slash, `*.ts` after a slash */
const STARS_AS_TEXT = /^(?:[a-zA-Z\d]\*[a-zA-Z\d(]|[a-zA-Z\d]\*\*\d|\/\*(?!\*)|\/\*\*(?:\/|\.\w))/
/** `a**b`, `(a)*(b)`, `*.ts`, the end of a C comment */
const STARS_THAT_OPEN_NOTHING = /^(?:[\w)\]]\*+[\w(]|\w\*+[,.]|.\*(?:\.\w|\/))/s

parser.inline.State = class extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean) {
    const run = super.scanDelims(start, canSplitWord)
    if (this.src[start] !== '*') return run
    const context = (this.src[start - 1] ?? ' ') + this.src.slice(start, start + run.length + 2)
    if (STARS_AS_TEXT.test(context)) return { ...run, can_open: false, can_close: false }
    return STARS_THAT_OPEN_NOTHING.test(context) ? { ...run, can_open: false } : run
  }
}

/** The state that parsing leaves: its tokens, and its delimiters with their partners. */
export function parseInline(text: string): StateInline {
  const state = new parser.inline.State(text, parser, {}, [])
  parser.inline.tokenize(state)
  for (const rule of parser.inline.ruler2.getRules('')) rule(state)
  return state
}
