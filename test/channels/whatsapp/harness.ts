import { readdirSync, readFileSync } from 'node:fs'
import { Agent } from 'node:http'
import { Agent as SecureAgent } from 'node:https'
import { join, relative } from 'node:path'
import * as z from 'zod'
import { open } from '../../../src/channels/whatsapp/connector.js'
import { login } from '../../../src/channels/whatsapp/login.js'
import { settings } from '../../../src/channels/whatsapp/settings.js'
import { TIMING } from '../../../src/channels/whatsapp/timing.js'
import { section, text } from '../../../src/config/fields.js'
import { startWhatsapp } from '../../fakes/whatsapp.js'
import { createHost } from '../host.js'
import { isBaileysTimeout, unrefTimers } from '../stray-timers.js'

export const schema = section({ type: z.literal('whatsapp'), ...settings({ statePath: text }) })

unrefTimers(isBaileysTimeout)

/** A fake, and the means to run connectors and logins on it. Each takes `config`, `timing`, and members of its context. */
export async function setUp(t) {
  const fake = await startWhatsapp()
  const { newContext, failureOf, into } = createHost(t, fake)

  function prepare({ config, timing, ...overrides }) {
    const recording = newContext({
      channelId: 'whatsapp-main',
      settings: schema.parse({ ...fake.channel, ...config }),
      directory: join(fake.channel.authDirectoryPath, '..', 'channel'),
      commands: [{ name: 'status', description: 'What is going on' }],
      agentFor(url) {
        if (new URL(url).origin === fake.media.origin) return new SecureAgent({ ca: fake.media.certificate })
        if (url !== fake.channel.webSocketUrl) throw new Error(`${url} is not the fake`)
        return new Agent()
      },
      ...overrides,
    })
    return { ...recording, timing: { ...TIMING, ...timing } }
  }

  async function start(options = {}) {
    const { context, seen, timing, watch, read } = prepare(options)
    const connector = await open(context, timing)
    return {
      ...watch(connector.run()),
      connector,
      read,
      send: (chat, words, key = crypto.randomUUID()) => connector.send(chat, { key, text: words }),
      online: (times = 1) => fake.until(() => seen.reports.filter(({ state }) => state === 'online').length >= times),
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
      const done = login(context, { show: into(steps) }, timing)
      return { ...watch(done), steps, step: (index) => fake.until(() => steps[index]) }
    },
  }
}

/** A fake, and a connector that is online with it. `gateway` is that connector in its host, not a real gateway. */
export async function connected(t, options) {
  const setting = await setUp(t)
  return { ...setting, gateway: await setting.online(options) }
}

/** The content of every file below a folder, by relative path. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const paths = files.map(({ parentPath, name }) => join(parentPath, name))
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]))
}
