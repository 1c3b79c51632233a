import { tooFrequent, Violation } from './refusals.js'

export function createRates(now, enforced) {
  const history = new Map()

  function admit(key, most, windowMs, refusal) {
    if (!enforced) return
    const recent = (history.get(key) ?? []).filter((time) => time > now() - windowMs)
    if (recent.length >= most) throw refusal()
    history.set(key, [...recent, now()])
  }

  return {
    admitCall(name) {
      admit(`${name} a second`, 50, 1000, () => tooFrequent(1, Violation))
      admit(`${name} a minute`, 1000, 60_000, () => tooFrequent(60, Violation))
    },
    admitSend: (chatId) => admit(chatId, 5, 1000, () => new Violation(230020, 'The chat has hit its frequency limit')),
    admitChange: (cardId) => admit(cardId, 10, 1000, () => tooFrequent(1, Violation)),
  }
}
