import { Agent } from 'node:http'
import { open } from '../../../src/channels/telegram/connector.js'
import { TIMING } from '../../../src/channels/telegram/timing.js'
import { startTelegram } from '../../fakes/telegram.js'
import { createHost } from '../host.js'
import { isTelegrafTimeout, unrefTimers } from '../stray-timers.js'

const COMMANDS = [
  { name: 'status', description: 'What is going on' },
  { name: 'msg-start', description: 'Collect several messages' },
]

unrefTimers(isTelegrafTimeout)

/** A fake, with the `host` of its connectors. */
export async function fakeTelegram(t, options = {}) {
  const telegram = await startTelegram({ rateLimits: false, ...options })
  return { ...telegram, host: createHost(t, telegram) }
}

/** Runs a connector. `overrides` are members of its context. */
export async function run(telegram, { timing = {}, ...overrides } = {}) {
  const { newContext, failureOf } = telegram.host
  const agent = new Agent({ keepAlive: true })
  const { context, watch, read } = newContext({
    channelId: 'telegram-main',
    settings: telegram.channel,
    commands: COMMANDS,
    agentFor: () => agent,
    ...overrides,
  })
  const connector = await open(context, { ...TIMING, firstPauseMs: 1, ...timing })
  return { ...watch(connector.run()), connector, failureOf, read }
}

/** A fake, and a connector that is online with it. */
export async function online(t, { fake = {}, ...overrides } = {}) {
  const telegram = await fakeTelegram(t, fake)
  const running = await run(telegram, overrides)
  await telegram.connected()
  return { telegram, ...telegram.users, ...running }
}
