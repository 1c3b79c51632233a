import { chromium } from 'playwright-core'
import which from 'which'
import { Gateway } from '../support/gateway.js'
import { form } from '../support/prompts.js'

const executablePath = which.sync('chromium', { nothrow: true })
const args = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
]

export const NEEDS_BROWSER = { skip: !executablePath && 'chromium is not on PATH' }

/** Resolves with a function that opens a link as a new visitor would. */
export async function startBrowser(t) {
  const browser = await chromium.launch({ executablePath, args })
  t.teardown(() => browser.close())
  return async (t, { link, ...options }) => {
    const context = await browser.newContext({ locale: 'en-US', ...options })
    context.setDefaultTimeout(20_000)
    t.teardown(() => context.close())
    const chat = new ChatPage(await context.newPage())
    await chat.page.goto(link)
    return chat
  }
}

/** A gateway that serves the web chat, and a browser for it. */
export async function startWeb(t, edit = () => {}) {
  const [gateway, open] = await Promise.all([
    Gateway.start(t, (config, gateway) => {
      config.channels = [{ ...config.channels[0], serveWebApp: true }]
      edit(config, gateway)
    }),
    startBrowser(t),
  ])
  return { gateway, visit: (t, options) => open(t, { link: gateway.link('http').webLink, ...options }) }
}

/** A prompt that has the scripted agent ask for a colour that fits this schema. */
export const asking = (colour) => form('Which colour?', { colour })

class ChatPage {
  requests = []
  /** Uncaught errors, and whatever the content security policy had to refuse. */
  errors = []

  constructor(page) {
    this.page = page
    this.box = page.locator('textarea')
    this.answers = page.locator('.message.assistant')
    this.newSession = page.locator('nav > button')
    page.on('request', (request) => this.requests.push(request))
    page.on('pageerror', (error) => this.errors.push(error.message))
    page.on('console', (line) => /Content Security Policy/i.test(line.text()) && this.errors.push(line.text()))
  }

  async id() {
    await this.page.waitForURL(/#chat\//)
    return decodeURIComponent(this.page.url().split('#chat/')[1])
  }

  /** Another tab of the same browser, at the same address. */
  async secondTab() {
    const tab = new ChatPage(await this.page.context().newPage())
    await tab.page.goto(this.page.url())
    return tab
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true })
  }

  picker(name) {
    return this.page.getByRole('combobox', { name, exact: true })
  }

  /** Opens these sections of the config form, one after another. */
  async unfold(...titles) {
    for (const hasText of titles) await this.page.locator('summary', { hasText }).first().click()
  }

  /** The input for a key of the config. */
  field(key) {
    return this.page.locator(`[name="${key}"]`)
  }

  async send(text) {
    await this.box.fill(text)
    await this.page.locator('.composer .primary:enabled').waitFor()
    await this.box.press('Enter')
  }

  sees(text, within = '.message.assistant') {
    return this.page.locator(within, { hasText: text }).first().waitFor()
  }

  /** Waits until that many answers have ended and nothing runs, and resolves with the text of every message. */
  async settled(count = 1) {
    await this.page
      .locator('[data-outcome]')
      .nth(count - 1)
      .waitFor()
    await this.page.locator('.icon-stop').waitFor({ state: 'detached' })
    return this.page.locator('.message').allInnerTexts()
  }
}
