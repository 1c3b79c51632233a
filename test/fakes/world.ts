// What the fakes of all platforms share.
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
