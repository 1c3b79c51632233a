import { rmSync, statSync } from 'node:fs'
import t from 'tap'
import { sessionIn } from '../support/prompts.js'
import { asking, NEEDS_BROWSER, startWeb } from './browser.js'

const COLOURS = asking({ type: 'string', enum: ['red', 'blue'] })

t.test('a session in the web chat', NEEDS_BROWSER, async (t) => {
  const { gateway, visit } = await startWeb(t, (config, { home }) => {
    config.protocol = { agent: home.agent('modes'), agents: { other: { ...home.agent('options'), label: 'Other' } } }
  })

  t.test('keeps the name that it is given', async (t) => {
    const chat = await visit(t)
    await chat.send('echo first words')
    await chat.settled()
    await chat.button('Rename').click()
    await chat.page.keyboard.type('Release notes\n')
    await chat.sees('Release notes', 'h1')
    await chat.page.reload()
    await chat.sees('Release notes', '.sidebar li')
    t.equal((await gateway.http.session(await chat.id())).label, 'Release notes')
  })

  t.test('a question outlasts a reload, and is answered by a button or in words', async (t) => {
    const chat = await visit(t)
    await chat.send(COLOURS)
    await chat.sees('Which colour?', '.inquiry')
    await chat.page.reload()
    await chat.button('blue').click()
    t.match((await chat.settled())[1], /"colour":"blue"/)

    await chat.send(asking({ type: 'string' }))
    await chat.sees('Which colour?', '.inquiry')
    await chat.send('a warm green')
    const messages = await chat.settled(2)
    t.equal(messages.length, 4)
    t.match(messages[3], /"colour":"a warm green"/)
    await chat.page.reload()
    await chat.sees('a warm green', '.message .chip')
    t.same(chat.errors, [])
  })

  t.test('an answer that comes too late is refused, and never runs as a prompt', async (t) => {
    const chat = await visit(t)
    await chat.send(asking({ type: 'string' }))
    await chat.sees('Which colour?', '.inquiry')
    const id = await chat.id()
    await chat.page.route('**/answer', async (route) => {
      await gateway.http.ask(id, 'a faster answer')
      await route.continue()
    })
    await chat.send('/srv/paint/late')
    await chat.sees(/Not sent\/srv\/paint\/late.*no longer open/, '.queue li')
    await chat.page.reload()
    await chat.send('echo next')
    await chat.sees('next')
    t.notMatch(gateway.home.prompts().join(), 'paint/late')
  })

  t.test('of answers that race, one is taken and the rest are refused', async (t) => {
    const { http } = gateway
    const { id: questionId } = await (await http.send('race', asking({ type: 'string' }))).chunk('data-question')
    const give = (text) => [
      http.request('POST', '/chat/race/answer', { questionId, text }),
      http.request('POST', '/dashboard/answer', ['http:race', { questionId, text }]),
    ]
    const responses = await Promise.all(['racer 1', 'racer 2', 'racer 3'].flatMap(give))
    t.equal(responses.filter(({ status }) => status < 300).length, 1)
    t.equal(responses.filter(({ status }) => status === 409).length, 5)
    await http.ask('race', 'echo over')
    t.notMatch(gateway.home.prompts().join(), 'racer')
  })

  t.test('words do not answer an approval', async (t) => {
    const { http } = gateway
    const { approvalId } = await (await http.send('words', 'ask make it')).chunk('tool-approval-request')
    t.equal((await http.request('POST', '/chat/words/answer', { questionId: approvalId, text: '1' })).status, 400)
    t.match(await http.ask('words', '/deny'), 'outcome:reject_once')
  })

  t.test(
    'each tab keeps its own session and sees those of others, and back and forward move between them',
    async (t) => {
      const first = await visit(t)
      await first.send('echo in the first')
      await first.settled()
      const second = await first.secondTab()
      await second.settled()
      await second.newSession.click()
      await second.page.locator('.welcome').waitFor()
      await second.send('echo in the second')
      await second.settled()
      await second.button('Switch between light and dark').click()

      await first.page.evaluate(() => dispatchEvent(new Event('focus')))
      await first.sees('echo in the second', '.sidebar li')
      await first.page.reload()
      t.same(await first.settled(), ['echo in the first', 'in the first'])

      await second.page.goBack()
      await second.sees('in the first')
      await second.page.goForward()
      await second.sees('in the second')
      await first.button('中文').click()
      await second.button('Show or hide the sessions').click()
      const saved = await first.page.evaluate(() => JSON.parse(localStorage['tia-gateway:http:shell']))
      t.has(saved, { theme: 'dark', language: 'zh' })
    },
  )

  t.test('a dashboard that could not be loaded offers another try', async (t) => {
    const chat = await visit(t)
    await chat.page.route('**/dashboard.js', (route) => route.abort(), { times: 1 })
    await chat.page.getByRole('link', { name: 'Dashboard' }).click()
    await chat.button('Try again').click()
    await chat.sees('supervisor', '.tree')
    await chat.page.goBack()
    await chat.box.waitFor()
    t.match(chat.page.url(), '#chat/')
  })

  t.test('a chat that is opened during an outage gets its pickers and the sessions afterwards', async (t) => {
    const chat = await visit(t)
    await chat.button('Model and mode…').waitFor()
    await chat.page.context().setOffline(true)
    await chat.page.evaluate(() => location.assign('#chat/in-the-dark'))
    await chat.sees('Reconnecting', '[role=alert]')
    await gateway.http.ask('meanwhile', 'echo meanwhile')
    await chat.page.context().setOffline(false)
    await chat.button('Model and mode…').waitFor()
    await chat.sees('echo meanwhile', '.sidebar li')
    t.equal(await chat.page.getByRole('alert').count(), 0)
  })

  t.test('a question can be stopped at', async (t) => {
    const chat = await visit(t)
    await chat.send(COLOURS)
    await chat.sees('Which colour?', '.inquiry')
    await chat.button('Stop').click()
    await chat.settled()
    t.equal(await chat.page.locator('.inquiry').count(), 0)
  })

  t.test('an approval that is answered elsewhere leaves the page', async (t) => {
    const chat = await visit(t)
    await chat.send('ask make deploy')
    await chat.sees('make deploy', '.approval')
    await gateway.call('post', `http:${await chat.id()}`, { text: '/deny', asPrompt: true })
    await chat.sees('outcome:reject_once')
    t.equal(await chat.page.locator('.approval').count(), 0)
  })

  t.test('the mode and the agent are picked, and its commands completed', async (t) => {
    const chat = await visit(t)
    await chat.button('Model and mode…').click()
    await chat.picker('Mode').selectOption('plan')
    await chat.settled(2)
    await chat.send('inspect')
    t.match((await chat.settled(3)).at(-1), '"mode":"plan"')
    t.equal(await chat.picker('Mode').inputValue(), 'plan')
    await chat.box.fill('/rev')
    await chat.box.press('Tab')
    t.equal(await chat.box.inputValue(), '/review ')
    await chat.picker('Agent').selectOption('other')
    await chat.picker('Mode').waitFor({ state: 'detached' })
    t.equal(await chat.picker('Agent').inputValue(), 'other')
  })

  t.test('a new chat offers what the agent offered last, and is named after its first prompt', async (t) => {
    const chat = await visit(t)
    const mode = chat.picker('Mode')
    await chat.send('echo first')
    await chat.settled()
    await mode.waitFor()
    await chat.newSession.click()
    await chat.page.locator('.welcome').waitFor()
    t.equal(await mode.inputValue(), '', 'it claims no mode for a session that is not open')
    await mode.selectOption('plan')
    await chat.settled()
    await chat.send('inspect')
    t.match((await chat.settled(2)).at(-1), '"mode":"plan"')
    await chat.sees('inspect', 'h1')
  })

  t.test('a model is picked by keyboard, and nothing on the way to it', async (t) => {
    const chat = await visit(t)
    await chat.picker('Agent').selectOption('other')
    await chat.settled()
    await chat.button('Model and mode…').click()
    await chat.settled(2)
    await chat.picker('Model').press('ArrowDown')
    await chat.page.locator('select:open').waitFor()
    for (const key of ['ArrowDown', 'ArrowUp', 'ArrowDown', 'Enter']) await chat.page.keyboard.press(key)
    t.same((await chat.settled(3)).slice(4), ['/model large', 'model: large'])
    await chat.picker('Thinking').selectOption('high')
    await chat.settled(4)
    await chat.page.reload()
    t.same([await chat.picker('Model').inputValue(), await chat.picker('Thinking').inputValue()], ['large', 'high'])
  })

  t.test('a command that fails offers no retry, which would run an earlier prompt', async (t) => {
    const chat = await visit(t)
    const marker = gateway.home.write('agent/logged-out', '')
    t.teardown(() => rmSync(marker))
    await chat.button('Model and mode…').click()
    await chat.settled()
    await chat.sees(/log in|authentication/i, '[data-outcome=failed]')
    t.equal(await chat.button('Try again').count(), 0)
  })

  t.test('a large file is fetched with the token', async (t) => {
    const size = 6 * 2 ** 20
    gateway.home.write('workspace/big.bin', Buffer.alloc(size))
    const chat = await visit(t)
    await chat.send('/file-send big.bin')
    const [download] = await Promise.all([chat.page.waitForEvent('download'), chat.button('Download big.bin').click()])
    t.equal(statSync(await download.path()).size, size)
  })

  t.test('what arrives while the page is idle appears by itself', async (t) => {
    const chat = await visit(t)
    await chat.send('whoami')
    const sessionId = sessionIn((await chat.settled())[1])
    const own = `http:${await chat.id()}`
    await gateway.call('post', own, { text: 'The build is green.' })
    await chat.sees('The build is green.')
    await chat.send('/schedule in 1s echo on time')
    t.equal((await chat.settled(3)).at(-1), 'on time')

    await gateway.http.ask('elsewhere', `/attach ${sessionId}`)
    await gateway.http.send('elsewhere', 'hold elsewhere')
    await chat.sees('before')
    gateway.home.openGate('elsewhere')
    await chat.sees('before after')
    t.same((await chat.settled(4)).slice(-2), ['hold elsewhere', 'before after'])
  })
})
