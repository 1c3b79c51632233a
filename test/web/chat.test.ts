import { readFileSync } from 'node:fs'
import { text as textOf } from 'node:stream/consumers'
import t from 'tap'
import { AS_WRITTEN } from '../markup/as-written.js'
import { TOKEN } from '../support/gateway.js'
import { permit, steps } from '../support/prompts.js'
import { NEEDS_BROWSER, startWeb } from './browser.js'

const content = (block) => ({ sessionUpdate: 'agent_message_chunk', content: block })

t.test('the web chat', NEEDS_BROWSER, async (t) => {
  const { gateway, visit } = await startWeb(t)
  const { home } = gateway
  const { origin } = new URL(gateway.link('http').url)
  const timesRun = (text) => home.prompts().filter((prompt) => prompt === text).length

  t.test('messages are answered and posted one at a time, and the token leaves the address bar', async (t) => {
    const chat = await visit(t)
    await chat.send('echo one')
    await chat.settled()
    await chat.send('echo **注意：**这是')
    t.same(await chat.settled(2), ['echo one', 'one', 'echo **注意：**这是', '注意：这是'])
    t.equal(await chat.answers.locator('strong').innerText(), '注意：')
    const posts = chat.requests.filter((request) => request.method() === 'POST')
    t.same(
      posts.map((request) => request.postDataJSON().messages.length),
      [1, 1],
    )
    t.equal(chat.page.url(), `${origin}/#chat/${await chat.id()}`)
    t.equal(await chat.page.evaluate(() => localStorage['tia-gateway:http:token']), TOKEN)
    t.match(await chat.page.evaluate(() => window.__TIA_GATEWAY_BOOT__), { sessionsPath: '/chat/sessions' })
    t.same(chat.errors, [])
  })

  t.test('names, paths, globs and sums are shown as written, and emphasis beside them still works', async (t) => {
    const chat = await visit(t)
    await chat.send(steps([...AS_WRITTEN, '> **one**, *two*. **2*3** (a)*(b)*(c) `2*3`'].join('\n\n')))
    await chat.settled()
    t.same(await chat.answers.locator('p').allTextContents(), [...AS_WRITTEN, 'one, two. 2*3 (a)*(b)*(c) 2*3'])
    t.same(await chat.answers.locator('strong, em').allInnerTexts(), ['one', 'two', '2*3'])
  })

  t.test('a reload in mid-answer keeps the answer, the queue and the draft', async (t) => {
    const chat = await visit(t)
    await chat.send('hold reload')
    await chat.sees('before')
    await chat.send('echo second')
    await chat.send('echo third')
    await chat.sees('Queuedecho third', '.queue li')
    await chat.box.fill('half a thought')
    await chat.page.reload()
    await chat.sees('before')
    await chat.sees('Queuedecho third', '.queue li')
    home.openGate('reload')
    t.same(await chat.settled(3), ['hold reload', 'before after', 'echo second', 'second', 'echo third', 'third'])
    t.equal(await chat.box.inputValue(), 'half a thought')
    t.same(['hold reload', 'echo second', 'echo third'].map(timesRun), [1, 1, 1])
  })

  t.test('what is typed while the link is down is sent when it is back', async (t) => {
    const chat = await visit(t)
    await chat.send('hold link')
    await chat.sees('before')
    await chat.page.context().setOffline(true)
    await chat.send('echo typed offline')
    await chat.sees('Reconnecting', '[role=alert]')
    home.openGate('link')
    await chat.page.context().setOffline(false)
    t.same(await chat.settled(2), ['hold link', 'before after', 'echo typed offline', 'typed offline'])
  })

  t.test('an answer goes on after its connection is cut', async (t) => {
    const chat = await visit(t)
    await chat.send('hold cut')
    await chat.sees('before')
    const resumed = chat.page.waitForResponse(
      (response) => response.url().endsWith('/stream') && response.status() === 200,
    )
    await gateway.cli('restart', 'channel/http', '--force')
    await resumed
    home.openGate('cut')
    t.same(await chat.settled(), ['hold cut', 'before after'])
    t.equal(timesRun('hold cut'), 1)
  })

  t.test('a command is answered during a turn, and a failure is told', async (t) => {
    const chat = await visit(t)
    await chat.send('hold command')
    await chat.sees('before')
    await chat.send('/status')
    await chat.sees('Turn: running')
    home.openGate('command')
    await chat.sees('before after')
    await chat.send('fail -32603 out of order')
    await chat.sees('out of order', '[data-outcome=failed]')
    t.same(['hold command', '/status', 'fail -32603 out of order'].map(timesRun), [1, 0, 1])
  })

  t.test('a turn is still known to run when what waited behind it has been dropped', async (t) => {
    const chat = await visit(t)
    await chat.send('hold clear')
    await chat.sees('before')
    await chat.send('echo dropped')
    await chat.send('/clear')
    await chat.sees('Dropped 1 waiting')
    await chat.button('Stop').waitFor()
    home.openGate('clear')
    t.same((await chat.settled(3)).slice(-2), ['hold clear', 'before after'])
  })

  t.test('earlier messages are added above the one that is being read', async (t) => {
    const chat = await visit(t)
    const id = await chat.id()
    for (let turn = 0; turn < 45; turn++) await gateway.http.ask(id, `echo m${turn}`)
    await chat.page.reload()
    await chat.settled(30)
    await chat.page.waitForFunction(() => document.querySelector('.scroller section').scrollTop > 0)
    await chat.page.getByRole('region', { name: 'Conversation' }).press('Home')
    await chat.button('Go to the latest message').waitFor()
    await chat.button('Show earlier messages (30)').click()
    await chat.sees('m0')
    const { y } = await chat.page.getByText('echo m15', { exact: true }).boundingBox()
    t.ok(y > 0 && y < chat.page.viewportSize().height)
  })

  t.test('Markdown that is nested too deep to draw is shown as text', async (t) => {
    const chat = await visit(t)
    const depths = [400, 1200, 2000, 6000]
    for (const [turn, depth] of depths.entries()) {
      await chat.send(steps(`${'>'.repeat(depth)} deep`))
      t.match((await chat.settled(turn + 1)).at(-1), 'deep')
    }
    t.same(chat.errors, [])
  })

  t.test('on a touch screen, Enter starts a new line and the button sends', async (t) => {
    const chat = await visit(t, { hasTouch: true, isMobile: true })
    await chat.box.pressSequentially('one\ntwo')
    await chat.button('Send').tap()
    t.equal((await chat.settled())[0], 'one\ntwo')
  })

  t.test('an approval shows the real command, outlasts a reload, and can be given once or always', async (t) => {
    const chat = await visit(t)
    await chat.send(permit({ title: 'Tidy up', kind: 'execute', rawInput: { command: 'make clean' } }))
    await chat.sees('make clean', '.approval code')
    await chat.page.reload()
    await chat.button('Allow once').click()
    await chat.sees('outcome:allow_once')
    await chat.send('ask make test')
    await chat.button('Always').click()
    await chat.settled(2)
    await chat.send('ask make test')
    t.match((await chat.settled(3)).at(-1), /Done\s+outcome:allow_once/)
  })

  t.test('each of two requests gets its own answer, by button or by command', async (t) => {
    const chat = await visit(t)
    await chat.send('ask make one | make two')
    await chat.button('Deny').press('Enter')
    await chat.sees('make two', '.approval code')
    // The second half of a double click was meant for the first request.
    await chat.button('Deny').dispatchEvent('click', { detail: 2 })
    await chat.send('/approve')
    t.match(await chat.page.getByText('outcome:').innerText(), 'outcome:reject_once,allow_once')
  })

  t.test('stop ends a turn, also one that waits for an approval', async (t) => {
    const chat = await visit(t)
    await chat.send('hold never')
    await chat.sees('before')
    await chat.button('Stop').click()
    t.match((await chat.settled()).at(-1), /before\s+Stopped/)
    await chat.send('ask make never')
    await chat.button('Deny').waitFor()
    await chat.button('Stop').click()
    t.match((await chat.settled(2)).at(-1), /Stopped/)
    t.equal(await chat.button('Deny').count(), 0)
  })

  t.test('files reach the agent from the picker, a paste and a drop', async (t) => {
    const chat = await visit(t)
    await chat.page.setInputFiles('[type=file]', home.write('picked.txt', 'picked words'))
    await chat.box.evaluate((box) => {
      const holding = (name) => {
        const transfer = new DataTransfer()
        transfer.items.add(new File(['words'], name, { type: 'text/plain' }))
        return transfer
      }
      box.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData: holding('pasted.txt') }))
      box.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer: holding('dropped.txt') }))
    })
    await chat.send('inspect')
    await chat.settled()
    const { prompt } = JSON.parse((await gateway.http.history(await chat.id())).at(-1).replace('assistant: ', ''))
    const given = JSON.stringify(prompt)
    t.match(given, /picked\.txt.*pasted\.txt.*dropped\.txt/)
    t.equal(readFileSync(given.match(/\/[^"\s:]*picked\.txt/)[0], 'utf8'), 'picked words')
  })

  t.test('thinking, the plan, diffs and code are shown', async (t) => {
    const chat = await visit(t, { permissions: ['clipboard-read', 'clipboard-write'] })
    const diff = { type: 'diff', path: 'a.txt', oldText: 'same\nold\n', newText: 'same\nnew\n' }
    await chat.send(
      steps(
        { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'pondering' } },
        { sessionUpdate: 'plan', entries: [{ content: 'Edit it', status: 'completed', priority: 'high' }] },
        { sessionUpdate: 'tool_call', toolCallId: 'e', title: 'Edit a.txt', status: 'completed', content: [diff] },
        '```js\nconst a = 1\n\nlet b\n```',
      ),
    )
    t.notMatch((await chat.settled()).at(-1), 'pondering')
    await chat.sees('Edit it', '.plan')
    t.equal(await chat.answers.locator('pre').innerText(), 'const a = 1\n\nlet b')
    t.same(await chat.answers.locator('.keyword').allInnerTexts(), ['const', 'let'])
    await chat.button('Copy').click()
    t.equal(await chat.page.evaluate(() => navigator.clipboard.readText()), 'const a = 1\n\nlet b')
    await chat.button('Copy the answer').click()
    t.equal(await chat.page.evaluate(() => navigator.clipboard.readText()), '```js\nconst a = 1\n\nlet b\n```')
    for (const summary of await chat.page.locator('summary').all()) await summary.click()
    await chat.sees('pondering', '.thinking')
    await chat.sees('+new', '.added')
  })

  t.test('hostile agent text stays text, and its files are only downloaded', async (t) => {
    const chat = await visit(t)
    const html = '<script>window.ran = true</script><img src=x onerror="window.ran = true">'
    const markdown = `${html}\n\n[click](javascript:window.ran=true) [near](/chat/sessions) ![spy](${origin}/spy.png)`
    const resource = { uri: 'file:///page.html', mimeType: 'text/html', text: html }
    await chat.send(steps(markdown, content({ type: 'resource', resource })))
    t.match((await chat.settled()).at(-1), html)
    t.equal(await chat.answers.locator('script, img').count(), 0)
    t.same(await chat.answers.locator('a').allInnerTexts(), ['Image: spy'])
    await chat.answers.getByText('click').click()
    const [download] = await Promise.all([
      chat.page.waitForEvent('download'),
      chat.button('Download page.html').click(),
    ])
    t.equal(await textOf(await download.createReadStream()), html)
    t.equal(await chat.page.evaluate(() => window.ran), undefined)
    t.notOk(chat.requests.some((request) => !request.url().startsWith(origin) || request.url().includes('spy')))
    t.same(chat.errors, [])
  })

  t.test('a wrong token gets a prompt, where the right one leads on', async (t) => {
    const chat = await visit(t, { link: `${origin}/?token=wrong` })
    await chat.sees('did not accept', '[role=alert]')
    t.notMatch(chat.page.url(), 'token')
    await chat.page.getByLabel('Access token').fill(TOKEN)
    await chat.page.keyboard.press('Enter')
    await chat.send('echo let in')
    await chat.sees('let in')
  })

  t.test('commands are completed, and Enter does not send during a composition', async (t) => {
    const chat = await visit(t, { locale: 'zh-CN' })
    await chat.box.fill('/c')
    await chat.sees('停止当前任务', '[role=option]')
    await chat.box.press('ArrowDown')
    await chat.box.press('Enter')
    t.equal(await chat.box.inputValue(), '/clear ')
    await chat.box.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
    t.equal(await chat.box.inputValue(), '/clear ')
  })

  t.test('on a phone, a draft is made and deleted, and a session that the agent lists is opened', async (t) => {
    home.write('agent/session-elsewhere', ['said in a terminal'])
    const chat = await visit(t, { viewport: { width: 390, height: 780 } })
    const openDrawer = () => chat.button('Show or hide the sessions').click()
    await openDrawer()
    await chat.page.locator('nav li time').first().waitFor()
    await chat.newSession.click()
    await openDrawer()
    await chat.button('Delete draft: New session').click()
    await chat.button('Delete draft: New session').waitFor({ state: 'detached' })
    await chat.page.locator('nav li', { hasText: 'New session' }).first().click()
    await chat.sees('said in a terminal', '.message.user')
    t.equal(await chat.page.evaluate(() => document.documentElement.scrollWidth), 390)
  })

  t.test('the first load is under 300 kB, and the next is not sent again', async (t) => {
    const get = (path, headers) =>
      gateway.http.request('GET', path, undefined, { 'accept-encoding': 'gzip', ...headers })
    const responses = await Promise.all(['/', '/app.css', '/app.js', '/chunk.js'].map((path) => get(path)))
    t.ok(responses.reduce((sum, { headers }) => sum + Number(headers['content-length']), 0) < 300_000)
    t.equal((await get('/app.js', { 'if-none-match': responses[2].headers.etag })).status, 304)
  })
})
