// What the app shows for a text or a card, read as strictly as Lark does.
import { display } from '../markdown.js'
import { badCard, invalid, Violation } from './refusals.js'

const MOST_TABLES = 3
const MOST_ELEMENTS = 200
const TABLE_DIVIDER = /^[> ]*\|?(?: *:?-+:? *\|)+ *(?::?-+:?)? *$/gm
const CODE = /(?<!`)(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)/g
const MENTION = /<at[\s>]/i

const visible = (text) => text.replaceAll('\u200b', '')
const literal = (text) => ({ text: visible(text), bold: [], code: [], tables: 0 })

export function readText(text) {
  if (!text?.trim()) throw invalid('the text is empty')
  if (MENTION.test(text)) throw new Violation(230001, 'The text would mention someone')
  const { tables: _, ...shown } = literal(text.replace(/<\/?[bius]>/g, ''))
  return { ...shown, buttons: [] }
}

/** `progress` is what stands in a folded panel, and `callbacks` has what each button sends. */
export function readCard({ schema, body }) {
  if (schema !== '2.0') throw new Violation(300303, 'Only schema 2.0 is supported')
  const tagged = (...tags) => body.elements.filter(({ tag }) => tags.includes(tag))
  const inside = tagged('collapsible_panel').flatMap(({ header, elements, expanded }) => {
    if (!header?.title?.content || expanded) throw badCard('a panel must be folded, under a title')
    return elements
  })
  if (body.elements.length + inside.length > MOST_ELEMENTS) throw new Violation(300305, 'Too many components')
  if (tagged('markdown', 'div', 'button', 'collapsible_panel').length < body.elements.length) throw badCard('bad tag')

  const parts = tagged('markdown', 'div').map(readElement)
  const folded = inside.map(readElement)
  if ([...parts, ...folded].reduce((sum, { tables }) => sum + tables, 0) > MOST_TABLES) {
    throw badCard('ErrCode: 11310; card table number over limit')
  }
  const callbacks = tagged('button').map(({ behaviors }) => behaviors?.find(({ type }) => type === 'callback')?.value)
  if (callbacks.some((value) => typeof value !== 'object')) throw badCard('the value of a button must be an object')
  return {
    text: parts.map(({ text }) => text).join('\n\n'),
    bold: parts.flatMap(({ bold }) => bold),
    code: parts.flatMap(({ code }) => code),
    buttons: tagged('button').map(({ text }, n) => ({ label: text.content, value: callbacks[n].value })),
    progress: folded.map(({ text }) => text).join('\n\n'),
    callbacks,
  }
}

const readElement = ({ tag, text, content }) =>
  text?.tag === 'plain_text' && tag === 'div' ? literal(text.content) : readMarkdown(content ?? text.content)

function readMarkdown(markdown) {
  const prose = markdown.replace(CODE, '')
  if (MENTION.test(prose)) throw new Violation(230001, 'The card would mention someone')
  if (/!\[[^\]]*\]\(/.test(prose)) throw badCard('ErrCode: 200570; card contains invalid image keys')
  // An entity in code is shown as written.
  const { text, bold, code } = display(markdown.replace(CODE, (found) => found.replaceAll('&#', '&\u200b#')))
  const tables = prose.match(TABLE_DIVIDER)?.length ?? 0
  return { text: decode(text), bold: bold.map(decode), code: code.map(visible), tables }
}

const decode = (text) => visible(text.replace(/&#(\d{1,6});/g, (_, number) => String.fromCodePoint(Number(number))))
