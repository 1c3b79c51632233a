// What the parts of the fake share.
import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'

const PATIENCE_MS = 30_000

export const SESSION_TIMEOUT = { errcode: -14, errmsg: 'session timeout' }

export function createWorld(now) {
  const events = new EventEmitter().setMaxListeners(0)
  // Neighbours among these are one and the same number to JSON.parse.
  let lastId = 7497484083968569735n

  const world = {
    now,
    events,
    secrets: [],
    violations: [],
    /** `first` is the configured data centre, `second` another, and `current` the one that serves the bot. */
    addresses: {},
    bot: undefined,
    /** Behaviour that some users of the real service report. */
    switches: {
      /** A poll with an old or empty cursor brings everything after it again. */
      replay: false,
      idsAsStrings: false,
      /** The third send within a second silences the bot for an hour, and each further try renews that. */
      burstPenalty: false,
      /** The phone shows only this many characters of a message. */
      cutTextAt: Number.POSITIVE_INFINITY,
      onlyNewestContextToken: false,
    },

    nextId: () => ++lastId,
    changed: () => events.emit('change'),

    secret(kind) {
      const secret = `${kind}-${randomUUID()}`
      world.secrets.push(secret)
      return secret
    },

    demand(holds, violation) {
      if (!holds) world.violations.push(violation)
      return holds
    },

    /** A new binding kills the one before, and knows nothing of its chats. */
    bind(owner) {
      if (world.bot) world.revoke()
      const id = `${randomUUID().slice(-12)}@im.bot`
      world.bot = {
        id,
        owner,
        token: world.secret('bot-token'),
        chats: new Map(),
        mail: [],
        handedOut: 0,
        confirmed: 0,
      }
      return world.bot
    },

    revoke() {
      world.bot.revoked = true
      world.changed()
    },

    until: (predicate) =>
      new Promise((resolve, reject) => {
        const settle = (how, outcome) => {
          clearTimeout(timer)
          events.off('change', check)
          how(outcome)
        }
        const check = () => {
          try {
            const value = predicate()
            if (value) settle(resolve, value)
          } catch (error) {
            settle(reject, error)
          }
        }
        const timer = setTimeout(settle, PATIENCE_MS, reject, new Error(`Still not true: ${predicate}`)).unref()
        events.on('change', check)
        check()
      }),
  }
  return world
}
