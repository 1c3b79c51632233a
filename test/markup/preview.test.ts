import t from 'tap'
import { finishedLength, renderPreview } from '../../src/markup/index.js'
import { format, markdown } from './support.js'

const preview = (source, markup = 'telegram-html', length = 200) =>
  renderPreview(markdown(source), format(markup, length))

t.test('what is open is closed, and what is half written is held back', async (t) => {
  const cases = {
    '': '',
    'a **bo': 'a <b>bo</b>',
    'a **bo*': 'a <b>bo</b>',
    'a **b *c ': 'a <b>b <i>c</i></b>',
    'a ~~b': 'a <s>b</s>',
    'a **': 'a',
    'a `': 'a',
    '**a `b[0': '<b>a <code>b[0</code></b>',
    '2*3 a[0': '2*3 a[0',
    'a **b\n\n': 'a **b',
    'see [the do': 'see',
    'see [it](https://x.te': 'see',
    'see [it](https://x.test)': 'see <a href="https://x.test">it</a>',
    'a\n\n``': 'a',
    '```\n**a\n``': '<pre>**a</pre>',
    'a\n\n| h |\n': 'a',
    'a\n\n| h |\n|-': 'a',
    '| h |\n|---|\n| 1 |\n| 2': '<pre>h\n-\n1</pre>',
    '- a\n-': '• a',
    'a \ud83d': 'a',
  }
  for (const [source, shown] of Object.entries(cases)) t.equal(preview(source), shown, JSON.stringify(source))
  t.equal(preview('a **bo', 'markdown'), 'a **bo**')
})

t.test('a long answer shows its end after an ellipsis', async (t) => {
  const shown = preview(`${'Some words here. '.repeat(500)}**The end`)
  t.match(shown, /^…\n\n.* <b>The end<\/b>$/)
  t.ok(shown.length > 170)
})

t.test('the end of a long fence, list or table is still shown as one', async (t) => {
  t.match(preview(`\`\`\`py\n${'# *a*\n'.repeat(900)}`), /^…\n\n<pre><code class="language-py"># \*a\*\n/)
  t.match(preview(`- a\n  - b\n    \`\`\`\n${'    # c\n'.repeat(900)}`), /^…\n\n<pre># c\n/)
  t.match(preview(`\`\`\`\n${'a\n'.repeat(900)}\`\`\`\n${'**b**\n'.repeat(900)}`), /^…\n\n<b>b<\/b>\n/)
  t.match(preview(`- a\n  - b\n${'    - c\n'.repeat(900)}`), /^…\n\n• c\n/)
  t.match(preview(`| head |\n|---|\n${'| 1 |\n'.repeat(900)}`), /^…\n\n<pre>head\n----\n1\n/)
})

t.test('only the last block is taken to be growing', async (t) => {
  const blocks = [...markdown('a **b'), { type: 'text', text: 'c **d' }]
  t.equal(renderPreview(blocks, format('plain')), 'a **b\n\nc **d')
})

t.test('finishedLength stops at the last place that more text cannot change', async (t) => {
  const cases = [
    ['', ''],
    ['', 'one\ntwo\n'],
    ['one\n\n', ''],
    ['one\r\n\r\n', 'tw'],
    ['one\n\ntwo\n\n', 'three\n'],
    ['one\n', '```\na\n\nb\n\n'],
    ['```\na\n```\n', 'b'],
    ['', '```\na\n```'],
    ['one\n\n', '- a\n\n- b\n\n'],
    ['', '1. a\n\n2'],
    ['', '- a\n\n  b\n\n'],
    ['- a\n\n', 'Then'],
    ['one\n\n', '| a |\n|---|\n| 1 |\n'],
    ['| a |\n|---|\n\n', ''],
  ]
  for (const [finished, rest] of cases) {
    t.equal(finishedLength(finished + rest), finished.length, JSON.stringify(finished + rest))
  }
})
