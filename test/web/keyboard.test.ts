import t from 'tap'
import { TOKEN } from '../support/gateway.js'
import { asking, NEEDS_BROWSER, startWeb } from './browser.js'

const MAX_TABS = 60

/** Uses a page with nothing but keys. */
function keysOf({ page }) {
  async function reach(target, key = 'Tab') {
    await target.waitFor()
    for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
      if (tabs === MAX_TABS) throw new Error(`${key} does not reach ${target}`)
      await page.keyboard.press(key)
    }
  }
  const type = (text) => page.keyboard.type(text)
  return { reach, type, press: (target, key) => reach(target, key).then(() => type('\n')) }
}

t.test('by keyboard alone', NEEDS_BROWSER, async (t) => {
  const { gateway, visit } = await startWeb(t)

  t.test(
    'one signs in, approves, answers, attaches, tries again and stops, and is always back in the message box',
    async (t) => {
      const chat = await visit(t, { link: new URL(gateway.link('http').url).origin })
      const { page } = chat
      const { press, reach, type } = keysOf(chat)
      const inBox = () => page.locator('textarea:focus').waitFor()
      await page.locator('input:focus').waitFor()
      await type(`${TOKEN}\n`)
      await inBox()

      await type('ask make all\n')
      await page.waitForFunction(() => document.title === 'Waiting for you · TIA Gateway')
      await press(chat.button('Allow once'), 'Shift+Tab')
      t.match((await chat.settled()).at(-1), 'outcome:allow_once')
      t.equal(await page.title(), 'TIA Gateway')
      await inBox()

      await type(`${asking({ type: 'string', enum: ['red', 'blue'] })}\n`)
      await press(chat.button('red'), 'Shift+Tab')
      t.match((await chat.settled(2)).at(-1), '"colour":"red"')
      await inBox()

      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        press(chat.button('Attach files'), 'Shift+Tab'),
      ])
      await chooser.setFiles(gateway.home.write('notes.txt', 'words'))
      await press(chat.button('Remove notes.txt'), 'Shift+Tab')
      await inBox()

      await type('fail -32603 out of order\n')
      await press(chat.button('Try again'), 'Shift+Tab')
      await chat.settled(4)
      t.equal(gateway.home.prompts().filter((prompt) => prompt.includes('out of order')).length, 2)
      await inBox()

      await type('hold never\n')
      await chat.sees('before')
      await press(chat.button('Stop'))
      t.match((await chat.settled(5)).at(-1), 'Stopped')
      await inBox()
      await reach(page.getByRole('region', { name: 'Conversation' }), 'Shift+Tab')
      t.same(chat.errors, [])
    },
  )

  t.test('on a narrow screen, one makes, names and deletes a session, and restarts an actor', async (t) => {
    await gateway.http.ask('other', 'echo here')
    const chat = await visit(t, { viewport: { width: 390, height: 844 } })
    const { page } = chat
    const { press, type } = keysOf(chat)
    const openDrawer = () => press(chat.button('Show or hide the sessions'), 'Shift+Tab')
    await openDrawer()
    await press(chat.newSession)
    await chat.button('Rename').waitFor()
    await press(chat.button('Rename'), 'Shift+Tab')
    await type('Scratch\n')
    await chat.sees('Scratch', 'h1')
    await openDrawer()
    await press(chat.button('Delete draft: Scratch'))
    await chat.button('Delete draft: Scratch').waitFor({ state: 'detached' })
    await press(page.getByRole('link', { name: 'Dashboard' }))
    const { threadId } = await gateway.actor('channel/http')
    await press(chat.button('Restart: channel/http'))
    t.ok(await gateway.actorWhen('channel/http', (now) => now.activity === 'online' && now.threadId !== threadId))
    await press(page.getByRole('link', { name: 'Usage' }), 'Shift+Tab')
    await press(chat.button('30 days'))
    t.equal(await chat.button('30 days').getAttribute('aria-pressed'), 'true')
  })
})
