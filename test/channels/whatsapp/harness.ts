import { readdirSync, readFileSync } from 'node:fs'
import { Agent } from 'node:http'
import { Agent as SecureAgent } from 'node:https'
import { join, relative } from 'node:path'
import { inspect } from 'node:util'
import * as z from 'zod'
import { createLog } from '../../../src/base/log.js'
import { open } from '../../../src/channels/whatsapp/connector.js'
import { login } from '../../../src/channels/whatsapp/login.js'
import { settings } from '../../../src/channels/whatsapp/settings.js'
import { TIMING } from '../../../src/channels/whatsapp/timing.js'
import { section, text } from '../../../src/config/fields.js'
import { startWhatsapp } from '../../fakes/whatsapp.js'

export const schema = section({ type: z.literal('whatsapp'), ...settings({ statePath: text }) })

// The library leaves long timers running after a socket has ended, which would keep this process alive.
const LONG_TIMER_MS = 20_000
const { setTimeout: startTimer } = globalThis
globalThis.setTimeout = (...call) => (call[1] >= LONG_TIMER_MS ? startTimer(...call).unref() : startTimer(...call))

/** A fake, and the means to run connectors and logins on it. A broken protocol or a leaked secret fails the test. */
export async function setUp(t) {
  const fake = await startWhatsapp()
  const running = []
  const told = []
  const recorder = (list) => (entry) => {
    list.push(entry)
    fake.events.emit('change')
  }

  t.teardown(async () => {
    await Promise.all(running.map((stop) => stop()))
    await fake.close()
    const output = inspect(told, { depth: null, maxArrayLength: null, maxStringLength: null })
    const faults = [...fake.violations, ...fake.secrets.filter((secret) => output.includes(secret))]
    if (faults.length > 0) throw new Error(faults.join('\n'))
  })

  /** Resolves with the error that `promise` fails with, if it does. */
  const failureOf = (promise) =>
    promise.then(
      () => undefined,
      (error) => told.push(error) && error,
    )

  function prepare({ config, timing, ...overrides }) {
    const stopping = new AbortController()
    const seen = { received: [], reports: [], logs: [] }
    told.push(seen.reports, seen.logs)
    const context = {
      channelId: 'whatsapp-main',
      settings: schema.parse({ ...fake.channel, ...config }),
      directory: join(fake.channel.authDirectoryPath, '..', 'channel'),
      commands: [{ name: 'status', description: 'What is going on' }],
      signal: stopping.signal,
      log: createLog('debug', recorder(seen.logs)),
      agentFor(url) {
        if (new URL(url).origin === fake.media.origin) return new SecureAgent({ ca: fake.media.certificate })
        if (url !== fake.channel.webSocketUrl) throw new Error(`${url} is not the fake`)
        return new Agent()
      },
      receive: async (messages) => messages.forEach(recorder(seen.received)),
      recall: async () => undefined,
      report: (state, detail) => recorder(seen.reports)({ state, detail }),
      ...overrides,
    }
    function watch(work) {
      const ended = failureOf(work)
      const stop = () => {
        stopping.abort()
        return ended
      }
      running.push(stop)
      return { ...seen, ended, stop }
    }
    return { context, timing: { ...TIMING, ...timing }, watch }
  }

  /** `options` are `config`, `timing`, and members of the context. */
  async function start(options = {}) {
    const { context, timing, watch } = prepare(options)
    const connector = await open(context, timing)
    const gateway = watch(connector.run())
    return {
      ...gateway,
      connector,
      send: (chat, words, key = crypto.randomUUID()) => connector.send(chat, { key, text: words }),
      online: (times = 1) =>
        fake.until(() => gateway.reports.filter(({ state }) => state === 'online').length >= times),
      /** What the gateway got for one act of a user, once WhatsApp was told that we have it. */
      async read(act) {
        const before = gateway.received.length
        await fake.confirmed(act)
        return gateway.received[before]
      },
    }
  }

  return {
    fake,
    ...fake.users,
    directory: fake.channel.authDirectoryPath,
    failureOf,
    start,
    async online(options) {
      const gateway = await start(options)
      await gateway.online()
      return gateway
    },
    logIn(options = {}) {
      const { context, timing, watch } = prepare(options)
      const steps = []
      const done = login(context, { show: recorder(steps) }, timing)
      return { ...watch(done), steps, step: (index) => fake.until(() => steps[index]) }
    },
  }
}

/** A fake, and a connector that is online with it. */
export async function connected(t, options) {
  const bench = await setUp(t)
  return { ...bench, gateway: await bench.online(options) }
}

/** The content of every file below a folder, by relative path. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => join(parentPath, name))
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]))
}
