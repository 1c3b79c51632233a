import { tooManyRequests, Violation } from './refusals.js'

/** About one a second, with a short burst allowed. */
const IN_PRIVATE = { calls: 5, windowMs: 4000 }
const IN_GROUP = { calls: 20, windowMs: 60_000 }
const OVERALL = { calls: 30, windowMs: 1000 }

/** Sends, edits and drafts are counted apart in each chat, and together overall. A wait holds for the whole chat. */
export function createRates(now, enforced) {
  const history = new Map()
  const waitsUntil = new Map()

  function imposeWait(chatId, seconds) {
    waitsUntil.set(chatId, now() + seconds * 1000)
  }

  function admit(method, chatId) {
    const leftMs = (waitsUntil.get(chatId) ?? 0) - now()
    // A timer may fire a millisecond before the clock says so.
    if (leftMs > 2) throw tooManyRequests(Math.ceil(leftMs / 1000), Violation)
    if (!enforced) return
    const counts = [
      [`${method} ${chatId}`, chatId > 0 ? IN_PRIVATE : IN_GROUP],
      ['overall', OVERALL],
    ].map(([key, { calls, windowMs }]) => {
      const recent = (history.get(key) ?? []).filter((time) => time > now() - windowMs)
      if (recent.length < calls) return { key, recent }
      const seconds = Math.ceil((recent[0] + windowMs - now()) / 1000)
      imposeWait(chatId, seconds)
      throw tooManyRequests(seconds, Violation)
    })
    for (const { key, recent } of counts) history.set(key, [...recent, now()])
  }

  return { admit, imposeWait }
}
