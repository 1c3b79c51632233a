import { Agent } from 'node:http'
import { inspect } from 'node:util'
import { createLog } from '../../../src/base/log.js'
import { open } from '../../../src/channels/telegram/connector.js'
import { TIMING } from '../../../src/channels/telegram/timing.js'
import { startTelegram } from '../../fakes/telegram.js'

const COMMANDS = [
  { name: 'status', description: 'What is going on' },
  { name: 'msg-start', description: 'Collect several messages' },
]

// When a body is cut short, telegraf's HTTP client leaves its own timer running, which would keep this process alive.
const TELEGRAF_TIMEOUT_MS = 500_000
const { setTimeout: startTimer } = globalThis
globalThis.setTimeout = (callback, ms, ...values) => {
  const timer = startTimer(callback, ms, ...values)
  return ms === TELEGRAF_TIMEOUT_MS ? timer.unref() : timer
}

/** A fake that must end the test without violations. */
export async function fakeTelegram(t, options = {}) {
  const telegram = await startTelegram({ rateLimits: false, ...options })
  t.teardown(async () => {
    await telegram.close()
    if (telegram.violations.length > 0) throw new Error(telegram.violations.join('\n'))
  })
  return telegram
}

/** Runs a connector with a context that records. The test fails if the token turns up in a log, report or error. */
export async function run(t, telegram, { timing = {}, ...overrides } = {}) {
  const seen = { received: [], presses: [], reports: [], logs: [], errors: [] }
  const record = (list, ...values) => {
    list.push(...values)
    telegram.events.emit('change')
  }
  const stopping = new AbortController()
  const agent = new Agent({ keepAlive: true })
  const context = {
    channelId: 'telegram-main',
    settings: telegram.channel,
    commands: COMMANDS,
    signal: stopping.signal,
    log: createLog('debug', (line) => record(seen.logs, line)),
    agentFor: () => agent,
    receive: async (messages) => record(seen.received, ...messages),
    press: async (press) => record(seen.presses, press),
    report: (state, detail) => record(seen.reports, { state, detail }),
    ...overrides,
  }
  const connector = await open(context, { ...TIMING, firstPauseMs: 1, ...timing })

  /** Resolves with the error that `promise` fails with. */
  const failureOf = (promise) =>
    promise.then(
      () => undefined,
      (error) => {
        seen.errors.push(error)
        return error
      },
    )
  const ended = failureOf(connector.run())
  const stop = () => {
    stopping.abort()
    return ended
  }
  t.teardown(async () => {
    await stop()
    const told = inspect([seen.logs, seen.reports, seen.errors], { depth: null, showHidden: true })
    if (telegram.secrets.some((secret) => told.includes(secret))) throw new Error(`The token leaked: ${told}`)
  })

  return {
    ...seen,
    connector,
    ended,
    stop,
    failureOf,
    /** What the gateway got for one act of a user, once Telegram was told that we have it. */
    async read(act) {
      const before = seen.received.length
      await telegram.confirmed(act)
      return seen.received[before]
    },
  }
}

/** A fake, and a connector that is online with it. */
export async function online(t, { fake = {}, ...overrides } = {}) {
  const telegram = await fakeTelegram(t, fake)
  const gateway = await run(t, telegram, overrides)
  await telegram.connected()
  return { telegram, ...telegram.users, ...gateway }
}
