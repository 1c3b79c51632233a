// What the fakes of all platforms share. Beside its own members, each gives a test these:
//
//   channel, env                    the channel's entry in a config, and the variables that the gateway needs for it
//   users, user(n), chatOf(user)    people, and the id of each one's private chat
//   write(user, text, options)      a person writes, with `files` or a `quote`; gives a handle
//   redeliver(handle)               the platform hands that message out again
//   confirmed(handle), connected()  resolve once the gateway has said that it has the message, and once it listens
//   shown(user)                     the bot's lasting messages, as { id, text, bold, code, buttons, file }
//   failSends(kind, count, user)    the next sends go wrong
//   revoke()                        the credentials stop working
//   until(predicate), events        waiting; the predicate is tried again at each 'change'
//   violations, secrets             the calls that the platform forbids, and what no log may hold
//   close()
import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'

const PATIENCE_MS = 30_000

export function createWorld(now) {
  const events = new EventEmitter().setMaxListeners(0)
  const secrets = []
  const violations = []

  return {
    now,
    events,
    secrets,
    violations,
    changed: () => events.emit('change'),

    secret(kind) {
      secrets.push(`${kind}-${randomUUID()}`)
      return secrets.at(-1)
    },

    demand(holds, violation) {
      if (!holds) violations.push(violation)
      return holds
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
}
