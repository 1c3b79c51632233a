import { mkdtempSync, rmSync } from 'node:fs'
import { Agent } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod'
import { createLog } from '../../../src/base/log.js'
import wechat from '../../../src/channels/wechat/connector.js'
import { settings } from '../../../src/channels/wechat/settings.js'
import { section, text } from '../../../src/config/fields.js'
import { startWechat } from '../../fakes/wechat.js'

export const schema = section({ type: z.literal('wechat'), ...settings({ secret: text, path: text, statePath: text }) })

/**
 * A fake, a folder, and the means to run connectors and logins against them. Every test that uses it also proves
 * that the protocol was kept and that no secret got into a log, a report or an error.
 */
export async function setUp(t, fakeOptions) {
  const fake = await startWechat(fakeOptions)
  const root = mkdtempSync(join(tmpdir(), 'wechat-'))
  const directory = join(root, 'channel')
  const agent = new Agent({ keepAlive: true })
  const stops = []
  const said = []
  const note = (list, ...entries) => {
    list.push(...entries)
    fake.events.emit('change')
  }

  t.teardown(async () => {
    await Promise.allSettled(stops.map((stop) => stop()))
    agent.destroy()
    await fake.close()
    rmSync(root, { recursive: true })
    const leaks = fake.secrets.filter((secret) => JSON.stringify(said).includes(secret))
    if (fake.violations.length + leaks.length > 0) throw new Error(`Faults: ${[...fake.violations, ...leaks]}`)
  })

  function createContext(config, overrides) {
    const stopping = new AbortController()
    const seen = { received: [], reports: [], logs: [], secrets: [] }
    said.push(seen.reports, seen.logs)
    const context = {
      channelId: 'wechat-main',
      settings: schema.parse({ ...fake.channel, ...config }),
      directory,
      signal: stopping.signal,
      log: createLog('debug', (record) => note(seen.logs, record)),
      agentFor(url) {
        if (Object.values(fake.addresses).includes(new URL(url).origin)) return agent
        throw new Error(`${url} is not the fake`)
      },
      addSecret: (secret) => seen.secrets.push(secret),
      receive: async (messages) => note(seen.received, ...messages),
      recall: async (chat, id) => [...fake.shown(chat), ...seen.received].find((message) => message.id === id)?.text,
      report: (state, detail) => note(seen.reports, { state, detail }),
      ...overrides,
    }
    return { context, seen, abort: () => stopping.abort() }
  }

  async function open(config, overrides) {
    const { context, seen, abort } = createContext(config, overrides)
    const connector = await wechat.open(context)
    let sends = 0
    const channel = {
      ...seen,
      connector,
      send: (user, words, key = `key-${stops.length}-${++sends}`) => connector.send(user, { key, text: words }),
      run() {
        channel.running = connector.run()
        channel.running.catch(() => {})
        stops.push(channel.stop)
        return channel
      },
      stop() {
        abort()
        return channel.running
      },
    }
    return channel
  }

  return {
    fake,
    directory,
    owner: fake.users.owner,
    open,
    start: async (config, overrides) => (await open(config, overrides)).run(),

    /** Starts a login, at which the operator types `digits` one after another. */
    logIn({ digits = [], ...config } = {}) {
      const { context, seen, abort } = createContext({ token: undefined, ...config })
      const steps = []
      const asked = []
      const done = wechat.login(context, {
        show: (step) => note(steps, step),
        askDigits: async (wrongBefore) => digits[asked.push(wrongBefore) - 1],
      })
      done.catch(() => {})
      stops.push(abort)
      return { ...seen, done, steps, asked, abort }
    },

    /** The error that a promise must fail with. */
    async errorOf(promise) {
      const error = await promise.then(
        () => Promise.reject(new Error('It did not fail')),
        (thrown) => thrown,
      )
      said.push(error.stack, error)
      return error
    },
  }
}

/** Settings for a channel that is linked by a scan. */
export const SCANNED = { token: undefined }

export const textsOf = (messages) => messages.map((message) => message.text)
