import { inspect } from 'node:util'
import { createLog } from '../../../src/base/log.js'
import { open } from '../../../src/channels/lark/connector.js'
import { TIMING } from '../../../src/channels/lark/timing.js'
import { proxyAgents } from '../../../src/channels/messaging/proxy.js'
import { startLark } from '../../fakes/lark.js'

// Only a test that starts a proxy goes through one.
for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name]

export const textsOf = (messages) => messages.map(({ text }) => text)

/** A fake whose clock moves only by `pass`, and which must end the test without violations. */
export async function fakeLark(t, options = {}) {
  let time = Date.now()
  const lark = await startLark({ rateLimits: false, now: () => time, ...options })
  t.teardown(async () => {
    await lark.close()
    if (lark.violations.length > 0) throw new Error(lark.violations.join('\n'))
  })
  return {
    ...lark,
    callsOf: (name) => lark.calls.filter((call) => call.name === name),
    pass(ms) {
      time += ms
      lark.deliverDue()
    },
  }
}

/** Runs a connector with a context that records. The test fails if a secret turns up in a log, report or error. */
export async function run(t, lark, { timing = {}, settings = {}, proxy, ...overrides } = {}) {
  const seen = { received: [], presses: [], reports: [], logs: [], errors: [], addedSecrets: [] }
  const into = (list) => (value) => {
    list.push(value)
    lark.events.emit('change')
  }
  const stopping = new AbortController()
  const connector = await open(
    {
      settings: { ...lark.channel, ...settings },
      commands: [{ name: 'status' }, { name: 'msg-start' }],
      signal: stopping.signal,
      log: createLog('debug', into(seen.logs)),
      agentFor: await proxyAgents(proxy),
      addSecret: into(seen.addedSecrets),
      receive: async (messages) => messages.forEach(into(seen.received)),
      press: async (press) => into(seen.presses)(press),
      recall: async () => undefined,
      report: (state, detail) => into(seen.reports)({ state, detail }),
      ...overrides,
    },
    { ...TIMING, firstPauseMs: 1, ...timing },
  )

  const keep = (error) => seen.errors[seen.errors.push(error) - 1]
  /** Resolves with the error that `promise` fails with. */
  const failureOf = (promise) => promise.then(() => undefined, keep)
  const ended = failureOf(connector.run())
  async function stop() {
    stopping.abort()
    return ended
  }
  t.teardown(async () => {
    await stop()
    const told = inspect([seen.logs, seen.reports, seen.errors], { depth: null, showHidden: true })
    const leaked = [...lark.secrets, settings.appSecret].find((secret) => secret && told.includes(secret))
    if (leaked) throw new Error(`${leaked} leaked: ${told}`)
  })

  /** What the gateway got for a user's message, once Lark was told that we have it. */
  const read = (act) => lark.confirmed(act).then(() => seen.received.findLast(({ id }) => id === act.id))
  return { ...seen, connector, ended, stop, failureOf, read }
}

/** A fake, and a connector that is online with it. `chat` is the owner's private chat. */
export async function online(t, { fake, ...overrides } = {}) {
  const lark = await fakeLark(t, fake)
  const gateway = await run(t, lark, overrides)
  await lark.connected()
  return { lark, ...lark.users, chat: lark.chatOf(lark.users.owner), ...gateway }
}

/** A stand-in for a function of the context, whose calls wait until the test releases them. */
export function held() {
  let release
  let noteCall
  const called = new Promise((resolve) => {
    noteCall = resolve
  })
  const released = new Promise((resolve) => {
    release = resolve
  })
  const hold = () => {
    noteCall()
    return released
  }
  return { hold, called, release }
}
