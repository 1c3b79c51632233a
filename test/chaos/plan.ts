// What a campaign does, from its seed alone.
import fc from 'fast-check'

export const PLATFORM_NAMES = ['telegram', 'lark', 'wechat', 'whatsapp']
export const CHANNELS = [...PLATFORM_NAMES, 'http', 'ws']

/** These keep the default, and merge a burst into one prompt. */
export const MERGING = ['telegram', 'wechat']

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name)))

/** WhatsApp takes five sends a second over all chats, so an even share would set the pace of the whole. */
const channel = weighted({ telegram: 2, lark: 2, wechat: 2, whatsapp: 1, http: 2, ws: 2 })
const kind = weighted({ quick: 18, slow: 12, upload: 3, picture: 3, approval: 2, schedule: 1, tool: 1 })

export const FAULTS = {
  'gateway killed': 2,
  'channel terminated': 3,
  'channel threw': 1,
  'conversation terminated': 2,
  'conversation threw': 1,
  'agent killed': 2,
  'agent hung': 1,
  'platform error': 5,
  redelivery: 2,
  'connection cut': 4,
}

const CALM_MESSAGES_PER_CHAT = 3

const draw = (seed, fields, numRuns) => fc.sample(fc.record(fields), { seed, numRuns, unbiased: true })

/** Messages, with faults spread evenly among them. The first faults are one of each kind. */
export function planOf({ seed, messages, faults, chats }) {
  const place = { channel, chat: fc.nat(chats - 1) }
  const written = draw(seed, { ...place, kind, sameChat: weighted({ yes: 1, no: 2 }) }, messages)
  const planned = draw(seed, { fault: weighted(FAULTS), ...place, pick: fc.nat(999), afterMs: fc.nat(60) }, faults)
  for (const [n, fault] of Object.keys(FAULTS).slice(0, faults).entries()) planned[n].fault = fault

  // Bursts in one chat are what builds a queue.
  for (const [n, step] of written.entries()) {
    if (n > 0 && step.sameChat === 'yes')
      Object.assign(step, { channel: written[n - 1].channel, chat: written[n - 1].chat })
  }
  const spread = (steps) => steps.map((step, n) => ({ ...step, at: (n + 1) / (steps.length + 1) }))
  return [...spread(written), ...spread(planned)].sort((a, b) => a.at - b.at)
}

/** What every chat writes once the faults are over. */
export function calmOf({ seed, chats }) {
  const places = CHANNELS.flatMap((channel) => Array.from({ length: chats }, (_, chat) => ({ channel, chat })))
  const written = draw(seed, { kind }, places.length * CALM_MESSAGES_PER_CHAT)
  return written.map((step, n) => ({ ...step, ...places[n % places.length] }))
}
