import t from 'tap'
import { render } from '../../src/markup/index.js'
import { assertSendable, FAMILY, format, MARKUPS, markdown, texts } from './support.js'

const FORMATS = [...MARKUPS.map((markup) => format(markup, 4000)), format('lark-markdown', 4000, 'utf8')]
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index))

function sendable(source, format) {
  const messages = render(markdown(source), format)
  for (const message of messages) assertSendable(message, format)
  return messages
}
const joined = (messages, separator = '') => messages.map(({ plain }) => plain).join(separator)

t.test('a code block of 5,300 characters is cut between lines, and its fence reopened', async (t) => {
  const code = numbered(100, (line) => `  call("${line}")`.padEnd(52, ';')).join('\n')
  const source = `\`\`\`ts\n${code}\n\`\`\``
  for (const format of FORMATS) t.equal(joined(sendable(source, format), '\n'), code)
  t.match(texts(markdown(source), 'wechat-markdown'), [/^```ts\n.*\n```$/s, /^```ts\n.*\n```$/s])
})

t.test('5,000 family emoji stay families', async (t) => {
  for (const format of FORMATS) {
    const messages = sendable(FAMILY.repeat(5000), format)
    t.equal(joined(messages), FAMILY.repeat(5000))
    t.ok(messages.every(({ text }) => text.replaceAll(FAMILY, '') === ''))
  }
})

t.test('12,000 Chinese characters fill as few messages as the unit allows', async (t) => {
  for (const format of FORMATS) {
    const messages = sendable('汉'.repeat(12_000), format)
    t.equal(joined(messages), '汉'.repeat(12_000))
    t.equal(messages.length, format.maxText.unit === 'utf8' ? 10 : 3)
  }
})

t.test('six tables make two messages on Lark and one elsewhere', async (t) => {
  const source = '| a | b |\n|---|---|\n| 1 | 2 |\n\n'.repeat(6)
  for (const format of FORMATS) t.equal(sendable(source, format).length, format.markup === 'lark-markdown' ? 2 : 1)
})

t.test('a long table repeats its header', async (t) => {
  const rows = numbered(30, (row) => `| ${row} | x |`)
  const parts = texts(markdown(['| n | v |', '|-|-|', ...rows].join('\n')), 'wechat-markdown', 100)
  for (const part of parts) t.match(part, /^\| n \| v \|\n\| --- \| --- \|\n/)
  t.same(
    parts.flatMap((part) => part.split('\n').slice(2)),
    rows,
  )
})

t.test('Telegram gets at most 100 entities a message', async (t) => {
  t.equal(sendable('`a` '.repeat(250), format('telegram-html')).length, 3)
})

t.test('what fits in a message is not cut, and takes its heading along', async (t) => {
  const source = 'The first paragraph.\n\n# Next\n\nThe second paragraph.'
  t.same(texts(markdown(source), 'markdown', 35), ['The first paragraph.', '# Next\n\nThe second paragraph.'])
})

t.test('prose is cut after a sentence, and its emphasis goes on', async (t) => {
  t.same(texts(markdown('**One sentence here. And then another.**'), 'whatsapp', 30), [
    '*One sentence here.* ',
    '*And then another.*',
  ])
})

t.test('a nested item that opens a message is not indented into code', async (t) => {
  t.same(texts(markdown('- one\n  - two\n    - three'), 'lark-markdown', 20), ['- one\n  - two', '- three'])
})

t.test('a target, a row or a grapheme longer than a message still arrives', async (t) => {
  const long = 'q'.repeat(500)
  for (const markup of MARKUPS) {
    const arrived = (source) => joined(sendable(source, format(markup, 100)))
    t.match(arrived(`[a](https://x.test/${long})`), long)
    t.match(arrived(`| h |\n|-|\n| ${long} |`), long)
    t.equal(arrived(`e${'\u{e0100}'.repeat(200)}`), `e${'\u{e0100}'.repeat(200)}`)
  }
})

t.test('thousands of one mark are all kept', async (t) => {
  for (const mark of ['[', '*', '>', '`', '\\', '<', '![']) {
    const source = `a ${mark.repeat(6000)}`
    const kept = joined(sendable(source, format('telegram-html')))
    t.equal(kept, mark === '\\' ? `a ${mark.repeat(3000)}` : source)
  }
})

t.test('a limit that holds no character is an error', async (t) => {
  t.throws(() => render(markdown('汉'), format('plain', 2, 'utf8')), RangeError)
})
