import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { finishedLength, render, renderPreview } from '../../src/markup/index.js'
import { assertSendable, FAMILY, format, MARKUPS, markdown, readTelegramHtml, shownAsText, texts } from './support.js'

const options = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 400) }

function property(name, ...arbitrariesAndCheck) {
  t.test(name, async (t) => {
    const run = fc.check(fc.property(...arbitrariesAndCheck), options)
    t.notOk(run.failed, name, { counterexample: JSON.stringify(run.counterexample), why: run.errorInstance?.message })
  })
}

const formats = fc
  .tuple(fc.constantFrom(...MARKUPS), fc.integer({ min: 50, max: 300 }), fc.constantFrom('utf16', 'utf8'))
  .map((formatArguments) => format(...formatArguments))

const SYNTAX = [
  ...['\n', '\n', '\n\n', '\r\n', ' ', ' ', '    ', '- ', '1. ', '> ', '# ', '---', '[x] ', '```', '\n```\n', '~~~'],
  ...['*', '**', '_', '__', '~~', '`', '\\', '[', ']', '!', '(', ')', '](https://x.test/)', '|', '\n|h|h|\n|-|-|\n'],
  ...['<', '>', '<at id=all>', '&', '&lt;', '"', ':', '.', '：', 'a'],
]
/** These occur in no mark, header or target, so they can be counted in what comes out. */
const COUNTED = ['Q', 'ZZZZ', '汉字', FAMILY, '🇨🇳', 'Z\u0301']
const onlyCounted = (text) => text.match(new RegExp(`${FAMILY}|🇨🇳|Z\u0301|[QZ汉字]`, 'gu'))?.join('') ?? ''

const stringOf = (atoms) =>
  fc.array(fc.constantFrom(...atoms), { maxLength: 80, size: 'max' }).map((all) => all.join(''))
const sources = stringOf([...SYNTAX, ...COUNTED, ...COUNTED])
const blockLists = fc.array(
  fc.record({ type: fc.constantFrom('markdown', 'markdown', 'text', 'code', 'aside'), text: sources }),
  { maxLength: 3 },
)

property('every message is valid and within the limit', blockLists, formats, (blocks, format) => {
  for (const message of render(blocks, format)) assertSendable(message, format)
})

// What follows an opening fence names a language, and is not shown.
const countable = sources.map((source) => source.replace(/```|~~~/g, '$&\n'))

property('all text is kept, in order and in whole graphemes', countable, formats, (source, format) => {
  const messages = render(markdown(source), format)
  for (const form of ['text', 'plain']) {
    const kept = messages.map((message) => onlyCounted(message[form]))
    assert.equal(kept.join(''), onlyCounted(source))
  }
})

property('no grapheme is cut', fc.string({ unit: 'grapheme', minLength: 100 }), formats, (text, format) => {
  const solid = text.replace(/\s/g, '')
  const graphemesOf = (string) => Array.from(new Intl.Segmenter().segment(string), ({ segment }) => segment)
  const messages = render([{ type: 'text', text: solid }], format)
  assert.deepEqual(
    messages.flatMap(({ plain }) => graphemesOf(plain)),
    graphemesOf(solid),
  )
})

const readers = { 'telegram-html': readTelegramHtml, 'lark-markdown': shownAsText, markdown: shownAsText }

property('a text block reads back as written', sources, fc.constantFrom(...Object.keys(readers)), (text, markup) => {
  const shown = texts([{ type: 'text', text }], markup, 120).map(readers[markup])
  assert.equal(shown.join('').replace(/\s/g, ''), text.replace(/\s/g, ''))
})

property('a preview of any prefix is one valid message', sources, fc.nat(), formats, (source, cut, format) => {
  const long = source.repeat(4)
  const text = renderPreview(markdown(long.slice(0, cut % (long.length + 1))), format)
  if (text) assertSendable({ text }, format)
})

property('what is finished reads the same whatever follows', sources, sources, (soFar, later) => {
  const end = finishedLength(soFar)
  const all = soFar + later
  const shown = (...parts) => texts(parts.flatMap(markdown), 'telegram-html', 100_000).join('').replace(/\n+/g, '\n')
  assert.equal(shown(all.slice(0, end), all.slice(end)), shown(all))
  assert.ok(finishedLength(all) >= end)
})
