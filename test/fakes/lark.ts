// A strict Lark on loopback: the open API and the long connection on one side, and people's apps on the other.

import { createFaults } from './faults.js'
import { APP, createAuth, TICKET_START, TOKEN_START } from './lark/auth.js'
import { createCards } from './lark/cards.js'
import { chatOf, createChats } from './lark/chats.js'
import { createDeliveries } from './lark/deliveries.js'
import { FAULTS } from './lark/faults.js'
import { createFiles } from './lark/files.js'
import { createLinks } from './lark/links.js'
import { BOT, createPeople } from './lark/people.js'
import { createRates } from './lark/rates.js'
import { serve } from './lark/server.js'
import { createWorld } from './world.js'

/**
 * `now` is the clock of rate limits, deadlines and expiries. Refusals come with the HTTP status `refusalStatus`.
 * With `promptRedelivery`, an event whose connection ended comes again on the next one; Lark takes 15 s or more.
 */
export async function startLark({
  now = Date.now,
  rateLimits = true,
  refusalStatus = 400,
  promptRedelivery = true,
  pingSeconds = 120,
  tokenSeconds = 7200,
} = {}) {
  const { events, violations, until } = createWorld(now)
  const files = createFiles(events)
  const auth = createAuth(now, tokenSeconds)
  const rates = createRates(now, rateLimits)
  const faults = createFaults('Lark', FAULTS)
  const cards = createCards({ now, events, rates })
  const chats = createChats({ now, events, cards, rates, files })
  const links = createLinks({ auth, events, violations, pingSeconds })
  const deliveries = createDeliveries({ now, events, links, promptRedelivery })
  const { acts, noteButtons } = createPeople(now, chats, deliveries, files)
  events.on('shown', noteButtons)

  const methods = {
    ...chats.methods,
    ...cards.methods,
    ...files.methods,
    token: auth.issue,
    endpoint: (call) => links.endpoint(call, server.url),
    bot: () => ({ bot: { activate_status: 2, app_name: BOT.username, open_id: BOT.open_id } }),
  }
  const { upgrade } = links
  const server = await serve({ methods, upgrade, auth, rates, faults, events, violations, refusalStatus })

  /** The chat that a call puts something lasting into, and whether that is in markup. Nothing for a live frame. */
  function lastingIn({ name, id, body }) {
    if (!['send', 'reply', 'replace', 'redraw'].includes(name)) return undefined
    const look = JSON.parse(body.content ?? body.card.data)
    if (look.type === 'card' || look.config?.streaming_mode) return undefined
    const chat = body.receive_id ?? chats.messages.get(id)?.chat ?? cards.messageOf(id)?.chat
    return { chatId: chat?.split(':')[0], isMarkup: look.body?.elements.some(({ tag }) => tag === 'markdown') }
  }

  return {
    // What the fake of every platform has. `shown` and `preview` take a user, a group or a topic.
    channel: { type: 'lark', appId: APP.id, appSecret: APP.secret, domain: server.url },
    env: {},
    secrets: [APP.secret, TOKEN_START, TICKET_START],
    users: { owner: acts.user(-1), friend: acts.user(-2), stranger: acts.user(-3) },
    ...acts,
    chatOf,
    confirmed: (handle) => until(() => handle.entry.confirmed),
    shown: chats.shown,
    preview: chats.preview,
    /** Hits sends and the finishing of a card, never a live frame. Plain text is not hit by 'bad-markup'. */
    failSends(kind, count = 1, user = undefined) {
      const hits = (call) => {
        if (kind === 'stall') return call.name.startsWith('upload')
        const lasting = lastingIn(call)
        if (!lasting || (kind === 'bad-markup' && !lasting.isMarkup)) return false
        return !user || lasting.chatId === chatOf(user).split(':')[0]
      }
      faults.plan(hits, kind, { count })
    },
    revoke() {
      auth.revoke()
      links.drop()
    },
    connected: () => until(links.count),
    until,
    events,
    violations,
    async close() {
      deliveries.stop()
      await server.close()
    },

    // Lark's own, beside the rest of `acts`.
    bot: BOT,
    calls: server.calls,
    /** The card that is streaming: `{ id, text, progress }`. */
    live: chats.live,
    reactions: ({ id }) => chats.messages.get(id).reactions,
    pressAnswer: ({ entry }) => entry.answer?.toast?.content,
    /** `name` is that of a route. `options` are `count`, `retryAfter` in seconds, and for 'code' the answer. */
    fail: (name, kind, options = {}) => faults.plan((call) => call.name === name, kind, options),
    /** 'refuse' or 'silence', for the next socket. */
    failHandshake: links.failHandshake,
    connections: links.count,
    dropLinks: links.drop,
    silenceLinks: links.silence,
    /** Looks at once at what the clock has made due. */
    deliverDue: deliveries.deliverDue,
  }
}
