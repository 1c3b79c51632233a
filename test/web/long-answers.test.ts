import t from 'tap'
import { steps } from '../support/prompts.js'
import { NEEDS_BROWSER, startWeb } from './browser.js'

const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1))
const FILLER = 'and so on '.repeat(5).trim()

/** Notes the most text that the page takes on without a break. */
function watchGrowth() {
  let before = 0
  window.mostAtOnce = 0
  new MutationObserver(() => {
    const { length } = document.querySelector('.column')?.textContent ?? ''
    window.mostAtOnce = Math.max(window.mostAtOnce, length - before)
    before = length
  }).observe(document, { childList: true, subtree: true })
}

t.test('a long answer in the web chat', NEEDS_BROWSER, async (t) => {
  const { gateway, visit } = await startWeb(t)
  const drawn = (chat) => chat.page.locator('[data-outcome] .markdown[aria-busy=false]').waitFor()

  async function show(t, markdown) {
    const chat = await visit(t)
    await chat.page.evaluate(watchGrowth)
    await chat.send(`file ${gateway.home.write('answer.md', markdown)}`)
    await drawn(chat)
    return chat
  }

  const items = numbered(1500, (n) => `${n} ${FILLER}`)
  const shapes = {
    paragraphs: ['p strong', items.map((item) => `**${item}**\n\n`)],
    'one paragraph': ['p strong', items.map((item) => `**${item}**\n`)],
    'one list': ['ul > li', items.map((item) => `- ${item}\n`)],
    'one table': ['tbody td', ['| Head |\n|---|\n', ...items.map((item) => `| ${item} |\n`)]],
  }
  for (const [shape, [selector, lines]] of Object.entries(shapes)) {
    t.test(`of ${shape} is drawn a slice at a time, and all of it`, async (t) => {
      const chat = await show(t, lines.join(''))
      t.same(await chat.answers.locator(selector).allTextContents(), items)
      t.ok((await chat.page.evaluate(() => window.mostAtOnce)) < 25_000)
      t.same(chat.errors, [])
    })
  }

  t.test('is drawn in slices after a reload too, keeps its numbers, and ends in view', async (t) => {
    const chat = await show(t, numbered(1500, (n) => `${n}. ${FILLER}\n`).join(''))
    await chat.page.addInitScript(watchGrowth)
    await chat.page.reload()
    await drawn(chat)
    t.ok((await chat.page.evaluate(() => window.mostAtOnce)) < 25_000)
    const last = chat.answers.locator('ol').last()
    t.equal(await last.evaluate(({ start, children }) => start + children.length - 1), 1500)
    await chat.page.waitForFunction(
      (list) => list.getBoundingClientRect().bottom < innerHeight,
      await last.elementHandle(),
    )
  })

  t.test('keeps a block of code whole, and shows a line that cannot be cut as text', async (t) => {
    const code = items.join('\n\n')
    const line = '**bold** '.repeat(5000).trim()
    const chat = await show(t, `\`\`\`\n${code}\n\`\`\`\n\n${line}`)
    t.same(await chat.answers.locator('pre, p').allTextContents(), [code, line])
  })

  const FENCE = '```'
  const oddities = {
    'a fence that opens a list item': `1. ${FENCE}sh\n   ls\n   ${FENCE}`,
    'a line that begins with code in three backticks': `${FENCE}ls${FENCE} lists files.`,
    'an indented fence within code': `${FENCE}js\nconst marks = [\n    ${FENCE}\n]\n${FENCE}`,
  }
  for (const [name, oddity] of Object.entries(oddities)) {
    t.test(`is not cut within code after ${name}`, async (t) => {
      const code = items.slice(0, 400).join('\n\n')
      const chat = await show(t, `${oddity}\n\n${FENCE}\n${code}\n${FENCE}\n\n**End**`)
      t.ok((await chat.answers.locator('pre').last().textContent()) === code)
      t.same(await chat.answers.locator('strong').allTextContents(), ['End'])
    })
  }

  t.test('never takes back what it has drawn as it streams', async (t) => {
    const chat = await visit(t)
    const lines = (count) => `${items.slice(0, count).join('\n')}\n`
    await chat.send(steps(`Intro\n\n${FENCE}\n${lines(300)}`, 1500, lines(100), 300))
    const code = await chat.answers.locator('.markdown pre').elementHandle()
    await chat.settled()
    t.ok(await code.evaluate(({ isConnected }) => isConnected))
  })

  t.test('shows its footnotes as written, where a short one lists them', async (t) => {
    const around = (middle) => `Claim[^1]\n\n${middle}\n\n[^1]: The source`
    const chat = await show(t, around(items.join('\n\n')))
    t.match(await chat.answers.innerText(), /^Claim\[\^1\].*\[\^1\]: The source\s*$/s)
    await chat.send(steps(around('Short')))
    await chat.settled(2)
    t.match(await chat.answers.locator('.footnotes li').innerText(), 'The source')
  })
})
