// What looks like Markdown but is a name, a path, a glob or a sum. The web chat's parser goes by this too.

// Each pattern starts at a character where a parser stops to try its rules. Bounds keep a failed try cheap.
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
    // `Vec<std::io::Error>` and `<svelte:head>`, which would pass for addresses.
    /<(?=[A-Za-z][A-Za-z\d+.-]{1,31}:(?!\/\/))(?!mailto:|MAILTO:|tel:|TEL:)/,
    // `handlers[name](event)`, which would pass for a link.
    /(?<=[A-Za-z\d\]])\[(?=[^[\]\n]{0,100}\]\((?!#|mailto:)[^)/\n]{0,200}(?<!\.md)\))/,
    // `**/dist/**`
    /\*\*\/[\w./-]{1,100}\/\*\*/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'uy',
)

export function literalAt(source: string, start: number): string | undefined {
  LITERAL.lastIndex = start
  return LITERAL.exec(source)?.[0]
}

// These see a run of stars with one character before it and two after.
/** `2*3`, `x**2`, `src/*`, `src/**` before a slash, `*.ts` after a slash, `COUNT(*)`, `"*"` */
const STARS_AS_TEXT =
  /^(?:\(\*\)|\[\*\]|"\*"|'\*'|[a-zA-Z\d]\*[a-zA-Z\d(]|[a-zA-Z\d]\*\*\d|\/\*(?!\*)|\/\*\*(?:\/|\.\w))/
/** `a**b`, `(a)*(b)`, `*.ts`, the end of a C comment, `a.*,` */
const STARS_THAT_OPEN_NOTHING = /^(?:[\w)\]]\*+[\w(]|\w\*+[,.]|.\*(?:\.\w|\/)|\S\*(?:[,;)\]}]|\$(?!\w)))/s

/** Whether a run of stars may begin or end emphasis, where Markdown would let it. */
export function starsAt(source: string, start: number, length: number): { mayOpen: boolean; mayClose: boolean } {
  const context = (source[start - 1] ?? ' ') + source.slice(start, start + length + 2)
  const isText = STARS_AS_TEXT.test(context)
  return { mayOpen: !isText && !STARS_THAT_OPEN_NOTHING.test(context), mayClose: !isText }
}
