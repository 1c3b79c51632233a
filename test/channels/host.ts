// Stands in for the gateway, in tests that run a connector by itself.
import { inspect } from 'node:util'
import { createLog } from '../../src/base/log.js'
import { deferred } from '../../src/base/promises.js'

const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null, showHidden: true }

export const textsOf = (messages) => messages.map(({ text }) => text)

export const outageIn = (reports) => reports.find(({ state }) => state === 'offline')

/**
 * At the end of the test it stops its connectors and closes `fake`. The test then fails if a rule of the platform was
 * broken, or if a secret got into a log, a report or an error.
 */
export function createHost(t, fake) {
  const stops = []
  const told = []

  t.teardown(async () => {
    await Promise.all(stops.map((stop) => stop()))
    await fake.close()
    const output = inspect(told, IN_FULL)
    const leaks = fake.secrets.filter((secret) => output.includes(secret)).map((secret) => `${secret} leaked`)
    const breaches = [...fake.violations, ...leaks]
    if (breaches.length > 0) throw new Error(breaches.join('\n'))
  })

  /** Gives a function that adds to `list`, and has `fake.until` look again. */
  const into =
    (list) =>
    (...entries) => {
      list.push(...entries)
      fake.events.emit('change')
    }

  /** Resolves with the error that `promise` fails with, if it does. */
  async function failureOf(promise) {
    try {
      await promise
    } catch (error) {
      told.push(error)
      return error
    }
  }

  /** A context that records in `seen` what it is given. `members` are added to it, or replace its own. */
  function newContext(members) {
    const stopping = new AbortController()
    const seen = { received: [], presses: [], reports: [], logs: [], secrets: [] }
    told.push(seen.reports, seen.logs)
    const context = {
      signal: stopping.signal,
      log: createLog('debug', into(seen.logs)),
      addSecret: into(seen.secrets),
      receive: async (messages) => into(seen.received)(...messages),
      press: async (press) => into(seen.presses)(press),
      recall: async () => undefined,
      report: (state, detail) => into(seen.reports)({ state, detail }),
      ...members,
    }

    /** Takes the run or the login that has this context. `ended` and `stop()` resolve with its error, if any. */
    function watch(work) {
      const ended = failureOf(work)
      function stop() {
        stopping.abort()
        return ended
      }
      stops.push(stop)
      return { ...seen, ended, stop }
    }

    /** The first message that an act of a user brought, once the platform was told that we have it. */
    async function read(act) {
      const before = seen.received.length
      await fake.confirmed(act)
      return seen.received[before]
    }

    return { context, seen, watch, read }
  }

  return { into, failureOf, newContext }
}

/** A stand-in for a function of the context, whose calls wait until the test releases them. */
export function held() {
  const [called, released] = [deferred(), deferred()]
  function hold() {
    called.resolve()
    return released.promise
  }
  return { hold, called: called.promise, release: released.resolve }
}
