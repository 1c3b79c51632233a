import { readFileSync } from 'node:fs'
import t from 'tap'
import { renderSVG } from 'uqr'
import { TOKEN } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { asking, NEEDS_BROWSER, startWeb } from './browser.js'

t.test('the dashboard', NEEDS_BROWSER, async (t) => {
  const [wechat, telegram] = await Promise.all([PLATFORMS.wechat.start(), PLATFORMS.telegram.start()])
  const { gateway, visit } = await startWeb(t, (config, { home }) => {
    config.channels.push(
      { type: 'http', id: 'open', serveWebApp: true },
      { ...wechat.channel, id: 'wx', token: undefined },
      { ...telegram.channel, id: 'tg', allowFrom: [telegram.users.owner], maxDeliveryAttempts: 1, mergeDebounceMs: 0 },
    )
    Object.assign(home.env, wechat.env, telegram.env, { LANGUAGE_CHOICE: 'en' })
    home.cleanups.unshift(() => Promise.all([wechat.close(), telegram.close()]))
  })
  const { home, http } = gateway
  const open = (t, screen) => visit(t, { link: `${gateway.link('http').dashboardLink}/${screen}` })

  t.test('is not loaded until it is opened', async (t) => {
    const chat = await visit(t)
    const loaded = () => chat.requests.some((request) => request.url().includes('/dashboard'))
    await chat.box.waitFor()
    t.notOk(loaded())
    await chat.page.getByRole('link', { name: 'Dashboard' }).click()
    await chat.sees('channel/http', '.tree')
    t.ok(loaded())
    t.same(chat.errors, [])
  })

  t.test('asks for a token where the chat does not', async (t) => {
    const { webLink, dashboardLink } = gateway.link('open')
    const view = await visit(t, { link: webLink })
    await view.page.getByRole('link', { name: 'Dashboard' }).click()
    const token = view.page.getByLabel('Access token')
    await token.fill('wrong')
    await token.press('Enter')
    await view.sees('did not accept', '[role=alert]')
    await token.fill(dashboardLink)
    await token.press('Enter')
    await view.sees('supervisor', '.tree')
    await view.page.reload()
    await view.sees('supervisor', '.tree')
    t.equal(view.page.url(), `${webLink}#dashboard`)
  })

  t.test('an actor is killed and seen to come back, even the channel that serves the page', async (t) => {
    await http.ask('victim', 'echo alive')
    const view = await open(t, 'actors')
    view.page.on('dialog', (dialog) => dialog.accept())
    for (const name of ['session/http:victim', 'channel/http']) {
      const before = await gateway.actor(name)
      await view.button(`Kill: ${name}`).click()
      const row = view.page.locator('tr', { hasText: name })
      await row.locator('[data-figure=restarts]', { hasText: /[1-9]/ }).waitFor()
      await row.locator('.badge', { hasText: /idle|online/ }).waitFor()
      t.not((await gateway.actor(name)).threadId, before.threadId)
    }
    t.equal(await http.ask('victim', 'echo back'), 'back')
  })

  t.test('shows a queue, answers an approval, cancels a turn and has the transcript', async (t) => {
    await http.ask('busy', 'ask make deploy')
    const queued = await http.send('busy', 'hold never')
    const view = await open(t, 'conversations')
    await view.sees('make deploy', '.approval')
    await view.sees(/1\. ask make deploy2\. hold never.*1 queued/, '.rows li')
    await view.button('Allow once').click()
    await queued.chunk('text-delta')
    await view.button('Stop: http:busy').click()
    t.ok(await queued.chunk('abort'))
    await view.page.getByRole('link', { name: 'http:busy', exact: true }).click()
    await view.sees('outcome:allow_once')
  })

  t.test("answers an agent's question in words, which never run as a command", async (t) => {
    await http.send('painter', asking({ type: 'string' }))
    const view = await open(t, 'conversations')
    const answer = view.page.getByLabel('Your answer')
    await answer.fill('/cancel that')
    await answer.press('Enter')
    await answer.waitFor({ state: 'detached' })
    await view.page.getByRole('link', { name: 'http:painter', exact: true }).click()
    await view.sees('"colour":"/cancel that"')
    const late = await http.request('POST', '/dashboard/answer', [
      'http:painter',
      { questionId: 'q1', text: 'too late' },
    ])
    t.match(late, { status: 409, json: { error: /no longer open/ } })
  })

  t.test('admits someone by a pairing code, shuts them out, and admits another by id', async (t) => {
    const { owner, friend, stranger } = telegram.users
    const heard = (user, words) => telegram.until(() => telegram.shown(user).some(({ text }) => text === words))
    const view = await open(t, 'channels')
    const card = view.page.getByRole('article', { name: 'tg' })
    await view.button('Pairing code: tg').click()
    await telegram.write(friend, await card.locator('pre').innerText())
    await view.sees(new RegExp(`${friend}member`), '[aria-label=tg] li')
    t.equal(await card.locator('pre').count(), 0, 'the used code is gone')

    await view.button(`Shut out: ${friend}`).click()
    await view.button(`Admit: ${friend}`).waitFor()
    await telegram.write(friend, 'echo unwanted')
    await gateway.logged(({ msg }) => msg.includes(`access allow tg ${friend}`))

    await card.getByLabel('User ID').fill(` ${stranger} `)
    await card.getByLabel('User ID').press('Enter')
    await view.button(`Shut out: ${stranger}`).waitFor()
    await telegram.write(stranger, 'echo let in')
    await heard(stranger, 'let in')
    t.notOk(home.prompts().some((prompt) => prompt.includes('unwanted')))

    await Promise.all([
      view.page.waitForEvent('dialog').then((dialog) => dialog.dismiss()),
      view.button(`Shut out: ${owner}`).click(),
    ])
    t.match((await gateway.cli('access', 'list', 'tg')).stdout, new RegExp(`${friend} +revoked.*${owner} +owner`, 's'))
  })

  t.test('logs a channel in by QR code and digits', async (t) => {
    const view = await open(t, 'channels')
    await view.sees(/failed/, '[aria-label=wx]')
    await view.button('Log in: wx').click()
    const picture = await view.page.getByAltText('QR code').getAttribute('src')
    const content = await wechat.login.scan({ digits: '123456' })
    t.equal(atob(picture.split(',')[1]), renderSVG(content, { border: 3, pixelSize: 1 }))
    await view.page.getByLabel('Digits that your phone shows').fill('123456')
    await view.button('Confirm').click()
    await view.sees('online', '[aria-label=wx]')
  })

  t.test('names who is admitted, and retries a parked reply', async (t) => {
    const { owner } = telegram.users
    const view = await open(t, 'channels')
    await view.sees(`${owner}owner`, '[aria-label=tg] li')
    telegram.failSends('server-error', 1, owner)
    await telegram.write(owner, 'echo held back')
    await view.sees('held back', '.rows li')
    await view.button(`Retry: tg:${telegram.chatOf(owner)}`).click()
    t.ok(await telegram.until(() => telegram.shown(owner).some(({ text }) => text === 'held back')))
    await view.sees('No delivery is parked', '.rows li')
  })

  t.test('plots what turns have used', async (t) => {
    await http.ask('spender', 'end {"stopReason":"end_turn","usage":{"totalTokens":1500}}')
    const view = await open(t, 'usage')
    t.match(await view.page.getByRole('img', { name: /^Tokens/ }).getAttribute('aria-label'), /: 1\.5K$/)
  })

  t.test('by keyboard, the focus stays in sight and Enter adds an entry without saving', async (t) => {
    const link = `${gateway.link('http').dashboardLink}/config`
    const view = await visit(t, { link, viewport: { width: 390, height: 600 } })
    const unfold = (text) => view.page.locator('summary', { hasText: text }).first().press('Enter')
    await unfold('gateway')
    await view.field('gateway.language').waitFor()
    const covered = []
    for (const key of [...Array(12).fill('Tab'), ...Array(12).fill('Shift+Tab')]) {
      await view.page.keyboard.press(key)
      const isCovered = await view.page.locator(':focus').evaluate((focused) => {
        const { x, y, width, height } = focused.getBoundingClientRect()
        return !focused.contains(document.elementFromPoint(x + width / 2, y + height / 2))
      })
      if (isCovered) covered.push(key)
    }
    t.same(covered, [])
    for (const text of ['protocol', /^agents/]) await unfold(text)
    await view.page.getByLabel('Name of a new entry').fill('helper')
    await view.page.keyboard.press('Enter')
    await view.sees('helper', 'summary')
    t.notOk(view.requests.some((request) => request.url().endsWith('saveConfig')))
  })

  t.test('unsaved changes outlast another screen, and a save that does not arrive', async (t) => {
    const view = await open(t, 'config')
    const field = view.field('budget.dailyUsd')
    await view.unfold('budget')
    await field.fill('3')
    await view.page.getByRole('link', { name: 'Actors' }).click()
    await view.sees('supervisor', '.tree')
    await view.page.getByRole('link', { name: 'Config' }).click()
    await view.unfold('budget')
    t.equal(await field.inputValue(), '3')
    await view.page.context().setOffline(true)
    await view.button('Save and apply').click()
    await view.sees('connection closed', '[role=status]')
    t.equal(await field.inputValue(), '3')
  })

  t.test('a secret that is typed over and emptied again stays, also after its channel has moved up', async (t) => {
    const view = await open(t, 'config')
    await view.unfold('channels', 'telegram')
    await view.page.locator('input[name^="channels.3."][placeholder*=unchanged]').fill('second thoughts')
    await view.button('Remove: channels.1').click()
    await view.unfold('telegram')
    const secret = view.page.locator('input[name^="channels.2."][type=password]')
    await secret.fill('')
    t.match(await secret.getAttribute('placeholder'), 'unchanged')
    await view.sees('Unsaved changes: 1', '[role=status]')
  })

  t.test('saves the config with its comments, variables and secrets, and applies it', async (t) => {
    const variable = '${LANGUAGE_CHOICE}'
    const written = JSON.stringify({ ...gateway.config, gateway: { language: variable } }, null, 2)
    home.write('config.json', `// Ours.\n${written}`)
    const view = await open(t, 'config')
    await view.unfold('gateway', 'policy', 'channels', 'http')
    t.equal(await view.field('gateway.language').inputValue(), variable)
    t.equal(await view.field('channels.0.token').inputValue(), '')
    await view.field('channels.0.token').fill('second thoughts')
    await view.field('channels.0.token').fill('')
    await view.field('policy.default').selectOption('allow')
    await view.field('gateway.turnTimeoutMs').fill('soon')
    await view.field('channels.0.port').fill('any')
    await view.button('Save and apply').click()
    await view.sees(/^gateway\.turnTimeoutMs/, '[role=alert]')
    const marked = await view.page.locator('[aria-invalid=true]').evaluateAll((all) => all.map(({ name }) => name))
    t.same(marked, ['gateway.turnTimeoutMs', 'channels.0.port'])
    await view.field('channels.0.port').fill('')
    await view.field('gateway.turnTimeoutMs').fill('90000')
    await view.button('Save and apply').click()
    await view.sees(/Reloaded the config|connection closed/, '[role=status]')
    await gateway.logged(({ msg }) => msg.startsWith('Reloaded'))

    const saved = readFileSync(gateway.configPath, 'utf8')
    for (const kept of ['// Ours.', variable, TOKEN, '"turnTimeoutMs": 90000']) t.match(saved, kept)
    t.equal(await http.ask('configured', 'ask make all'), 'outcome:allow_once')
    t.same(view.errors, [])
  })

  t.test('adds and removes channels, and outlives the restart of its own', async (t) => {
    const view = await open(t, 'config')
    await view.unfold('channels', 'http')
    await view.field('channels.0.title').fill('Ours')
    await view.button('Remove: channels.1').click()
    await view.page.getByLabel('Type of a new entry').selectOption('websocket')
    await view.button('Add: channels').click()
    await view.button('Save and apply').click()
    await view.sees(/Reloaded the config|connection closed/, '[role=status]')
    await gateway.actorWhen('channel/websocket-4', ({ activity }) => activity === 'online')
    await view.sees('websocket', 'summary')
    await view.page.getByRole('link', { name: 'Channels' }).click()
    await view.sees('websocket-4', '.channel')
    t.same(await view.page.locator('.channel h3').allInnerTexts(), ['http', 'wx', 'tg', 'websocket-4'])
  })
})
