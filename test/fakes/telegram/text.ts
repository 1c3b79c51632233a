// Reads the text of a message as strictly as Telegram does.
import { invalid } from './refusals.js'

const TAGS = new Set(
  'b strong i em u ins s strike del a code pre blockquote tg-spoiler tg-emoji tg-time span'.split(' '),
)
const NAMED = { lt: '<', gt: '>', amp: '&', quot: '"' }
const TOKEN = /<(\/?)([a-z][\w-]*)((?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'|[\w.-]+))?)*)\s*>|<|[^<]+/gi
const MAX_ENTITIES = 100

const unparsable = (why) => invalid(`can't parse entities: ${why}`)

/** What the phone shows for a call's `text`: `{ text, bold, code }`. */
export function readText({ text: raw = '', parse_mode }, { mayBeEmpty = false } = {}) {
  if (!raw.isWellFormed()) throw invalid('strings must be encoded in UTF-8')
  if (Buffer.byteLength(raw) > 32768) throw invalid('text is too long')
  if (parse_mode && parse_mode !== 'HTML') throw invalid('unsupported parse_mode')
  const { text, spans } = parse_mode ? parseHtml(raw) : { text: raw, spans: [] }
  if (!text.trim() && !mayBeEmpty) throw invalid(raw ? 'text must be non-empty' : 'message text is empty')
  if (text.length > 4096) throw invalid('message is too long')
  // Telegram does not publish this limit, so running into it is no violation: the formatting past it is lost.
  const kept = spans.slice(0, MAX_ENTITIES)
  const within = (...tags) => kept.filter(({ tag }) => tags.includes(tag)).map((span) => span.text)
  return { text: text.trim(), bold: within('b', 'strong'), code: within('code', 'pre') }
}

function parseHtml(html) {
  let text = ''
  const open = []
  const spans = []
  for (const [token, closing, name, attributes] of html.matchAll(TOKEN)) {
    const tag = name?.toLowerCase()
    if (token === '<') throw unparsable('Unsupported start tag ""')
    if (!tag) text += decode(token)
    else if (!closing) {
      checkStartTag(tag, attributes, open)
      open.push({ tag, start: text.length })
    } else {
      const span = open.pop()
      if (span?.tag !== tag) throw unparsable(`Unmatched end tag "${tag}"`)
      const namesLanguage = tag === 'code' && open.at(-1)?.tag === 'pre'
      if (!namesLanguage) spans.push({ tag, text: text.slice(span.start) })
    }
  }
  if (open.length > 0) throw unparsable(`Can't find end tag corresponding to start tag "${open.at(-1).tag}"`)
  return { text, spans }
}

function checkStartTag(tag, attributes, open) {
  const parent = open.at(-1)?.tag
  if (!TAGS.has(tag)) throw unparsable(`Unsupported start tag "${tag}"`)
  if (tag === 'span' && !/class=["']?tg-spoiler/.test(attributes)) throw unparsable('"span" must be a "tg-spoiler"')
  if (tag === 'blockquote' && open.some((span) => span.tag === tag)) throw unparsable('Quotes cannot be nested')
  if (parent === 'code' || (parent === 'pre' && tag !== 'code')) throw unparsable(`Code cannot hold "${tag}"`)
}

/** Any other entity, such as `&nbsp;`, is shown as written. */
const decode = (text) =>
  text.replace(/&(?:(lt|gt|amp|quot)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g, (_, name, number) =>
    name ? NAMED[name] : String.fromCodePoint(Number(`0${number}`)),
  )

/** The mentions and commands that the sender's app marks in a text. */
export const entitiesOf = (text) =>
  [...text.matchAll(/(?<![\w/@])(?:@\w{5,}|\/\w+(?:@\w+)?)/g)].map(({ 0: found, index }) => ({
    type: found.startsWith('@') ? 'mention' : 'bot_command',
    offset: index,
    length: found.length,
  }))
