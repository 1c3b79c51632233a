import { mkdtempSync, rmSync } from 'node:fs'
import { Agent } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod'
import wechat from '../../../src/channels/wechat/connector.js'
import { settings } from '../../../src/channels/wechat/settings.js'
import { section, text } from '../../../src/config/fields.js'
import { startWechat } from '../../fakes/wechat.js'
import { createHost } from '../host.js'

export const schema = section({ type: z.literal('wechat'), ...settings({ secret: text, path: text, statePath: text }) })

/** Settings for a channel that is linked by a scan. */
export const SCANNED = { token: undefined }

/** A fake, a folder, and the means to run connectors and logins against them. */
export async function setUp(t, fakeOptions) {
  const fake = await startWechat(fakeOptions)
  const root = mkdtempSync(join(tmpdir(), 'wechat-'))
  const directory = join(root, 'channel')
  const agent = new Agent({ keepAlive: true })
  // Teardowns run last to first, so this one follows the host's.
  t.teardown(() => {
    agent.destroy()
    rmSync(root, { recursive: true })
  })
  const { newContext, failureOf, into } = createHost(t, fake)

  function prepare(config, overrides) {
    const recording = newContext({
      channelId: 'wechat-main',
      settings: schema.parse({ ...fake.channel, ...config }),
      directory,
      agentFor(url) {
        if (Object.values(fake.addresses).includes(new URL(url).origin)) return agent
        throw new Error(`${url} is not the fake`)
      },
      recall: async (chat, id) => [...fake.shown(chat), ...recording.seen.received].find((one) => one.id === id)?.text,
      ...overrides,
    })
    return recording
  }

  async function open(config, overrides) {
    const { context, seen, watch } = prepare(config, overrides)
    const connector = await wechat.open(context)
    const channel = {
      ...seen,
      connector,
      send: (user, words, key = crypto.randomUUID()) => connector.send(user, { key, text: words }),
      run() {
        const running = connector.run()
        const { stop } = watch(running)
        return Object.assign(channel, { running, stop: () => stop().then(() => running) })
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
      const { context, watch } = prepare({ ...SCANNED, ...config })
      const steps = []
      const asked = []
      const done = wechat.login(context, {
        show: into(steps),
        askDigits: async (wrongBefore) => digits[asked.push(wrongBefore) - 1],
      })
      return { ...watch(done), done, steps, asked }
    },

    /** The error that a promise must fail with. */
    errorOf: async (promise) => (await failureOf(promise)) ?? Promise.reject(new Error('It did not fail')),
  }
}
