import t from 'tap'
import { measure, render } from '../../src/markup/index.js'
import { AS_WRITTEN } from './as-written.js'
import { format, MARKUPS, markdown, reader, readTelegramHtml, shownAsText, texts } from './support.js'

const one = (source, markup) => texts(markdown(source), markup).join('<next message>')

t.test('names, paths, globs, sums and tags are shown as written', async (t) => {
  for (const source of AS_WRITTEN) {
    t.equal(one(source, 'plain'), source)
    t.equal(one(source, 'markdown'), source)
    t.equal(readTelegramHtml(one(source, 'telegram-html')), source)
    t.equal(shownAsText(one(source, 'lark-markdown')), source)
    t.equal(one(source, 'wechat-markdown').replaceAll('`', ''), source)
    t.equal(one(source, 'whatsapp').replaceAll('`', ''), source)
  }
})

t.test('where nothing can be escaped, only a word that would be misread becomes code', async (t) => {
  const source = 'my_var 2*3*4 a * b __init__.py ~/a https://x.test/_a_'
  t.equal(one(source, 'wechat-markdown'), 'my_var `2*3*4` a * b `__init__.py` ~/a https://x.test/_a_')
  t.equal(one(source, 'whatsapp'), 'my_var 2*3*4 a * b `__init__.py` ~/a https://x.test/_a_')
})

t.test('bold that ends in Chinese punctuation is bold', async (t) => {
  const source = '**注意：**这是'
  t.equal(one(source, 'telegram-html'), '<b>注意：</b>这是')
  t.equal(one(source, 'wechat-markdown'), source)
  t.equal(reader.renderInline(one(source, 'lark-markdown')), '<strong>注意：</strong> 这是')
  t.equal(one(source, 'whatsapp'), '*注意：* 这是')
  t.equal(one(source, 'plain'), '注意：这是')
})

t.test('emphasis next to slashes, dots and URLs is still emphasis', async (t) => {
  const source = '**src/** **/help** **.env** **a**/**b** **https://x.test/a** __two words__ _it_ a\\_b'
  const html =
    '<b>src/</b> <b>/help</b> <b>.env</b> <b>a</b>/<b>b</b> <b>https://x.test/a</b> <b>two words</b> <i>it</i> a_b'
  t.equal(one(source, 'telegram-html'), html)
})

t.test('links and emphasis that touch a word or a bracket still hold', async (t) => {
  const link = (label) => `<a href="https://x.test/">${label}</a>`
  t.equal(one('see[1](https://x.test/)<https://x.test/>', 'telegram-html'), `see${link(1)}${link('https://x.test/')}`)
  t.equal(one('<mailto:a@x.test> [a](a.md)', 'plain'), 'mailto:a@x.test a (a.md)')
  t.equal(one('(*a*) "*b*", *COUNT(*) c.*', 'telegram-html'), '(<i>a</i>) "<i>b</i>", <i>COUNT(*) c.</i>')
  t.equal(one('(*"a"*) (*$5 each*)', 'telegram-html'), '(<i>"a"</i>) (<i>$5 each</i>)')
  t.equal(one('API[a](api.md) <tel:+15551234>', 'plain'), 'APIa (api.md) tel:+15551234')
  t.notMatch(one('Bob[here](mailto:a@x.test) README[b](#install)', 'plain'), '[')
})

t.test('each markup has its own marks', async (t) => {
  const source = '# Title\n**b** *i* ~~s~~ `c` [l](https://x.test/)'
  t.equal(
    one(source, 'telegram-html'),
    '<b>Title</b>\n<b>b</b> <i>i</i> <s>s</s> <code>c</code> <a href="https://x.test/">l</a>',
  )
  t.equal(one(source, 'whatsapp'), '*Title*\n*b* _i_ ~s~ `c` l (https://x.test/)')
  t.equal(one(source, 'plain'), 'Title\nb i s c l (https://x.test/)')
  for (const markup of ['wechat-markdown', 'lark-markdown', 'markdown']) t.equal(one(source, markup), source)
})

t.test('lists keep their numbers, boxes and code', async (t) => {
  const source = '3. one\n   - [x] done\n   - [ ] open\n     ```sh\n     ls\n     ```\n4. two'
  for (const markup of ['wechat-markdown', 'lark-markdown']) t.equal(one(source, markup), source)
  t.equal(
    one(source, 'telegram-html'),
    '3. one\n   • ☑ done\n   • ☐ open\n<pre><code class="language-sh">ls</code></pre>\n4. two',
  )
  t.equal(one('42.', 'plain'), '42.')
})

t.test('quotes do not nest on Telegram, and text nested very deep is kept', async (t) => {
  t.equal(one('> a\n> > b\n\nc', 'telegram-html'), '<blockquote>a\nb</blockquote>\n\nc')
  t.match(one(`${'> '.repeat(200)}deep`, 'plain'), /deep$/)
  t.match(one(`${'- '.repeat(200)}deep`, 'plain'), /deep$/)
})

t.test('a quote ends with its last marked line', async (t) => {
  t.equal(one('> a\nb', 'lark-markdown'), '> a\n\nb')
})

t.test('a table is lined up where there are no tables, and loses no cell to a stray pipe', async (t) => {
  const source = '| a | n |\n|---|--:|\n| `x|y` | 1 |\n| 中文 | 2 | 3 |'
  t.equal(one(source, 'plain'), 'a    |     n\n-----+------\nx|y  |     1\n中文 | 2 | 3')
  t.equal(one(source, 'lark-markdown'), '| a | n |\n| --- | --: |\n| `x\\|y` | 1 |\n| 中文 | 2 \\| 3 |')
})

t.test('only a web or mail address becomes a link; any other target is spelled out', async (t) => {
  for (const target of ['javascript:alert(1)', 'tg://user?id=1', '/src/a.ts:12', 'http://localhost:3000']) {
    t.equal(one(`[see](${target})`, 'telegram-html'), `see (${target})`)
  }
  t.equal(one('[a](<https://x.test/?a="&b>)', 'telegram-html'), '<a href="https://x.test/?a=&quot;&amp;b">a</a>')
})

t.test('an image is never left for the platform to fetch', async (t) => {
  t.equal(one('![a](https://x.test/i)', 'telegram-html'), '<a href="https://x.test/i">a</a>')
  for (const markup of ['wechat-markdown', 'lark-markdown', 'markdown']) {
    for (const source of ['![a](https://x.test/i)', '!![a](https://x.test/i)', '!\\[a](https://x.test/i)']) {
      const text = one(source, markup)
      t.match(text, 'https://x.test/i')
      t.notMatch(reader.render(text), '<img')
    }
  }
})

t.test('WeChat gets no small headings and no italics around Chinese', async (t) => {
  t.equal(
    one('#### four\n##### five\n*中文* *latin* ***粗***', 'wechat-markdown'),
    '#### four\nfive\n中文 *latin* **粗**',
  )
})

t.test('a text block is not read as Markdown', async (t) => {
  const text = '# a\n- **b** &amp; [c](d)\n1. `e`\n    f\n---'
  const blocks = [{ type: 'text', text }]
  t.equal(readTelegramHtml(texts(blocks, 'telegram-html')[0]), text)
  t.equal(shownAsText(texts(blocks, 'lark-markdown')[0]), text)
  t.equal(shownAsText(texts(blocks, 'markdown')[0]), text)
  t.same(texts([{ type: 'text', text: '# *a*' }], 'wechat-markdown'), ['\u200b# `*a*`'])
})

t.test('code may hold a fence, and its language cannot break out', async (t) => {
  const blocks = [{ type: 'code', text: 'a\n```\nb', language: 'md"><b>' }]
  t.same(texts(blocks, 'lark-markdown'), ['````md\na\n```\nb\n````'])
  t.same(texts(blocks, 'whatsapp'), ['```\na\n``\u200b`\nb\n```'])
  t.same(texts(blocks, 'telegram-html'), ['<pre><code class="language-md">a\n```\nb</code></pre>'])
})

t.test('an aside is folded on Telegram and fenced elsewhere', async (t) => {
  const blocks = [{ type: 'aside', text: 'a < b' }, ...markdown('Done')]
  t.same(texts(blocks, 'telegram-html'), ['<blockquote expandable>a &lt; b</blockquote>\n\nDone'])
  t.same(texts(blocks, 'wechat-markdown'), ['```\na < b\n```\n\nDone'])
})

t.test('a fence that the agent left open does not swallow the next block', async (t) => {
  t.same(texts([...markdown('```\na'), { type: 'text', text: 'b' }], 'markdown'), ['```\na\n```\n\nb'])
})

t.test('nothing to show gives no message', async (t) => {
  for (const blocks of [[], markdown(' \n'), markdown('> \n'), markdown('```\n```'), [{ type: 'code', text: '' }]]) {
    for (const markup of MARKUPS) t.same(render(blocks, format(markup)), [])
  }
})

t.test('measure counts in either unit', async (t) => {
  t.equal(measure('a中😀', 'utf16'), 4)
  t.equal(measure('a中😀', 'utf8'), 8)
})
