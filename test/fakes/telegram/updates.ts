// The queue behind getUpdates.
import { Refusal } from './refusals.js'

const PRESS_LIFE_MS = 150_000
const MESSAGE_LIFE_MS = 24 * 3600_000
const OTHER_POLLER = 'terminated by other getUpdates request; make sure that only one bot instance is running'
const WEBHOOK = "can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first"

export function createUpdates(now, events) {
  let queue = []
  let nextId = 700_000
  let allowed = []
  let hasWebhook = false
  /** The long poll that is being held open. */
  let held

  /** The entry that it returns says whether the update has been confirmed. */
  function push(kind, content) {
    const entry = {
      update: { update_id: nextId++, [kind]: content },
      expiresAt: now() + (kind === 'callback_query' ? PRESS_LIFE_MS : MESSAGE_LIFE_MS),
      confirmed: false,
    }
    if (allowed.length === 0 || allowed.includes(kind)) {
      queue.push(entry)
      held?.answer()
    }
    return entry
  }

  function handOut(limit) {
    const updates = queue.slice(0, limit).map(({ update }) => update)
    for (const update of updates) events.emit('delivered', update)
    return updates
  }

  function getUpdates({ offset = 0, limit = 100, timeout = 0, allowed_updates = allowed }, response) {
    if (hasWebhook) throw new Refusal(409, `Conflict: ${WEBHOOK}`)
    held?.refuse(new Refusal(409, `Conflict: ${OTHER_POLLER}`))
    allowed = allowed_updates
    // An offset from the far future confirms nothing.
    if (offset <= nextId + 10) for (const entry of queue) entry.confirmed = entry.update.update_id < offset
    queue = queue.filter(({ confirmed, expiresAt }) => !confirmed && expiresAt > now())
    const most = Math.min(limit, 100)
    return queue.length > 0 || timeout === 0 ? handOut(most) : hold(most, Math.min(timeout, 50), response)
  }

  function hold(limit, seconds, response) {
    return new Promise((resolve, reject) => {
      const ending = (settle) => (value) => {
        if (held !== poll) return
        held = undefined
        clearTimeout(timer)
        settle(value)
      }
      const poll = { answer: ending(() => resolve(handOut(limit))), refuse: ending(reject) }
      const timer = setTimeout(poll.answer, seconds * 1000)
      held = poll
      response.on('close', poll.answer)
      events.emit('change')
    })
  }

  return {
    push,
    getUpdates,
    isPolled: () => held !== undefined,
    refusePoll: (refusal) => held?.refuse(refusal),
    endPoll: () => held?.answer(),
    restartIdsAt(id) {
      nextId = id
    },
    setWebhook(active) {
      hasWebhook = active
      if (active) held?.refuse(new Refusal(409, 'Conflict: terminated by setWebhook request'))
    },
  }
}
