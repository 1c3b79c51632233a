// CardKit: cards that exist apart from a message, and stream.
import { readCard } from './display.js'
import { invalid, parseField, Refusal, Violation } from './refusals.js'

export const CARD_BYTES = 30_000
const STREAMING_LIFE_MS = 600_000
const CARD_LIFE_MS = 14 * 24 * 3600_000

export function checkUnlocked(message) {
  if (message?.lastPress?.isAwaited()) throw new Refusal(200810, 'The card is in an ongoing interaction')
}

export function createCards({ now, events, rates }) {
  const cards = new Map()

  const isStreaming = (card) => card.streamsUntil > now()
  const streamingEnd = ({ config }) => (config?.streaming_mode ? now() + STREAMING_LIFE_MS : 0)

  function check(look) {
    if (Buffer.byteLength(JSON.stringify(look)) > CARD_BYTES) throw new Violation(200860, 'Card content exceeds limit')
    if (look.config?.update_multi === false) throw new Violation(300302, 'update_multi property is false')
    readCard(look)
    return look
  }

  function lookIn({ type, data }) {
    if (type !== 'card_json') throw invalid('type')
    return check(parseField('data', data))
  }

  function find(id) {
    const card = cards.get(id)
    if (!card) throw new Refusal(200740, 'The card entity does not exist')
    if (card.createdAt + CARD_LIFE_MS <= now()) throw new Refusal(200750, 'The card entity has expired')
    return card
  }

  const changing =
    (apply) =>
    ({ id, part, body }) => {
      const card = find(id)
      const { sequence } = body
      if (!Number.isInteger(sequence) || sequence < 1 || sequence >= 2 ** 31) throw invalid('sequence')
      if (sequence <= card.sequence) throw new Violation(300317, 'The sequence number did not increment')
      rates.admitChange(id)
      checkUnlocked(card.message)
      apply(card, body, part)
      card.sequence = sequence
      if (card.message) events.emit('card-changed', card.message)
    }

  return {
    find,
    isStreaming,
    messageOf: (id) => cards.get(id)?.message,
    methods: {
      create({ body }) {
        const look = lookIn(body)
        const id = `7355372766${100_000_000 + cards.size}`
        cards.set(id, { look, createdAt: now(), sequence: 0, streamsUntil: streamingEnd(look) })
        return { data: { card_id: id } }
      },
      /** It can end the streaming. That it could also begin it again is not known, so here it cannot. */
      redraw: changing((card, body) => {
        card.look = lookIn(body.card)
        if (!card.look.config?.streaming_mode) card.streamsUntil = 0
      }),
      configure: changing((card, { settings }) => {
        card.streamsUntil = streamingEnd(parseField('settings', settings))
      }),
      stream: changing((card, { content }, elementId) => {
        if (!isStreaming(card)) {
          const timedOut = card.streamsUntil > 0
          card.streamsUntil = 0
          throw timedOut
            ? new Refusal(200850, 'Card streaming timeout')
            : new Refusal(300309, 'Streaming mode is closed')
        }
        const look = structuredClone(card.look)
        const element = look.body.elements.find(({ element_id }) => element_id === elementId)
        if (!content || element?.tag !== 'markdown') throw invalid('content or element_id')
        element.content = content
        card.look = check(look)
      }),
    },
  }
}
