// The web chat in Chromium: opening a long chat, and typing in it while an answer streams.
import assert from 'node:assert/strict'
import { steps } from '../../test/support/prompts.js'
import { NEEDS_BROWSER, startWeb } from '../../test/web/browser.js'
import { markdown } from '../inputs.js'
import { median, quantile, range, timed } from '../measure.js'

const TYPED = 'the quick brown fox '.repeat(5)

async function run(scope, size) {
  if (NEEDS_BROWSER.skip) {
    console.error(`The web chat is not timed: ${NEEDS_BROWSER.skip}.`)
    return {}
  }
  const { gateway, visit } = await startWeb(scope)
  const chat = await visit(scope)
  const { page } = chat
  await chat.box.waitFor()
  const id = await chat.id()
  for (const _ of range(size / 2)) await gateway.http.ask(id, `file ${gateway.home.write('answer.md', markdown(200))}`)
  const openMs = await timed(async () => {
    await page.reload()
    await chat.answers.first().waitFor()
  })
  const earlier = page.locator('.earlier')
  while (await earlier.count()) await earlier.evaluate((button) => button.click())
  assert.equal(await page.locator('.message').count(), size)

  const pieces = markdown(9000).match(/.{1,10}/gsu)
  await chat.send(steps(...pieces.flatMap((piece) => [piece, 15])))
  const streaming = page.locator('[aria-busy=true]')
  await streaming.waitFor()
  await page.evaluate(() => {
    window.delays = []
    document.onkeydown = ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp)))
  })
  await page.keyboard.type(TYPED, { delay: 40 })
  assert.equal(await streaming.count(), 1)
  assert.equal(await chat.box.inputValue(), TYPED)
  const delays = await page.evaluate(() => window.delays)
  return {
    'open ms': openMs,
    'key to frame p50 ms': median(delays),
    'key to frame p95 ms': quantile(delays, 0.95),
  }
}

export default [{ name: 'messages in the web chat', size: 50, run }]
