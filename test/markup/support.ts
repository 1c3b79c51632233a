import assert from 'node:assert/strict'
import MarkdownIt from 'markdown-it'
import { render } from '../../src/markup/index.js'

export const MARKUPS = ['telegram-html', 'wechat-markdown', 'lark-markdown', 'whatsapp', 'markdown', 'plain']
export const FAMILY = '👨‍👩‍👧‍👦'

export const format = (markup, length = 4096, unit = 'utf16') => ({ markup, maxText: { length, unit } })
export const markdown = (text) => [{ type: 'markdown', text }]
export const texts = (blocks, ...formatArguments) => render(blocks, format(...formatArguments)).map(({ text }) => text)

/** A standard reader that takes HTML for HTML, as Lark does. */
export const reader = new MarkdownIt({ html: true })

/** What a reader of Markdown shows, provided that it finds nothing but text. */
export function shownAsText(source) {
  const paragraphs = reader.parse(source, {}).filter(({ type }) => !type.startsWith('paragraph_'))
  const tokens = paragraphs.flatMap((token) => token.children ?? [token])
  for (const { type } of tokens) assert.match(type, /^(text|softbreak|hardbreak)$/, `${type} in ${source}`)
  return tokens.map(({ type, content }) => (type === 'text' ? content : '\n')).join('')
}

const OPENING_TAG =
  /^<(b|i|s|pre|code|blockquote|code class="language-[^"<>&]+"|blockquote expandable|a href="(?:https?:\/\/|mailto:)[^"<>]+")>$/i
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"' }

/** Throws on whatever Telegram would refuse or misread, and returns the text that it would show. */
export function readTelegramHtml(html) {
  const open = []
  let shown = ''
  let entities = 0
  for (const [token] of html.matchAll(/<[^<>]*>|&\w+;|[^<>&]+|./gs)) {
    if (token.startsWith('</')) {
      assert.equal(token, `</${open.pop()}>`, `crossed tags in ${html}`)
    } else if (token.startsWith('<')) {
      const name = OPENING_TAG.exec(token)?.[1].split(' ')[0]
      const namesLanguage = token.startsWith('<code class')
      assert.ok(name, `${token} is not allowed`)
      assert.ok(!open.includes(name) && !open.includes('code'), `${name} inside ${open}`)
      assert.equal(open.includes('pre'), namesLanguage, `${name} inside ${open}`)
      open.push(name)
      if (!namesLanguage) entities++
    } else {
      assert.ok(token in ENTITIES || !/[>&]/.test(token), `bare ${token} in ${html}`)
      shown += /^&/.test(token) ? ENTITIES[token] : token
    }
  }
  assert.deepEqual(open, [], `unclosed tags in ${html}`)
  assert.ok(entities <= 100, `${entities} entities`)
  return shown
}

function sizeOf(text, { markup, maxText }) {
  const request = (content) => JSON.stringify(JSON.stringify(content))
  const size = (string) => (maxText.unit === 'utf8' ? Buffer.byteLength(string) : string.length)
  return markup === 'lark-markdown' ? size(request(text)) - size(request('')) : size(text)
}

/** Throws unless the platform would take the message as it is. */
export function assertSendable({ text, plain = text }, format) {
  for (const form of [text, plain]) {
    assert.ok(form.trim(), 'blank')
    assert.ok(form.isWellFormed(), 'half a character')
    assert.ok(sizeOf(form, format) <= format.maxText.length, `too long: ${form}`)
  }
  if (format.markup === 'telegram-html') assert.ok(readTelegramHtml(text).trim(), 'blank')
  if (format.markup === 'lark-markdown') {
    const types = reader.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])].map(({ type }) => type))
    assert.ok(!types.some((type) => /html|image/.test(type)), `a tag or an image in ${text}`)
    assert.ok(types.filter((type) => type === 'table_open').length <= 3, 'too many tables')
  }
}
