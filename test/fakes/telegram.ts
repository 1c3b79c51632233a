// A strict Telegram on loopback: the Bot API on one side, and people's phones on the other.

import { createFaults } from './faults.js'
import { BOT, createChats } from './telegram/chats.js'
import { FAULTS } from './telegram/faults.js'
import { createFiles } from './telegram/files.js'
import { createPeople } from './telegram/people.js'
import { createRates } from './telegram/rates.js'
import { badRequest, invalid, unauthorized } from './telegram/refusals.js'
import { serve } from './telegram/server.js'
import { createUpdates } from './telegram/updates.js'
import { createWorld } from './world.js'

const SECRET = 'AAFake-Secret_0123456789abcdefghijk'
const TOKEN = `${BOT.id}:${SECRET}`
const UPLOADS = ['sendPhoto', 'sendDocument']

/** `now` is the clock of rate limits and expiries. With `drafts: false` it is a server from before drafts. */
export async function startTelegram({ now = Date.now, rateLimits = true, drafts = true, basePath = '' } = {}) {
  const { events, violations, until } = createWorld(now)
  const files = createFiles(events)
  const updates = createUpdates(now, events)
  const chats = createChats(now, events)
  const people = createPeople(chats, updates, files)
  const faults = createFaults('Telegram', FAULTS)
  const pressAnswers = new Map()
  let menu = []
  let revoked = false

  const methods = {
    ...chats.methods,
    ...(!drafts && { sendMessageDraft: undefined }),
    getFile: files.getFile,
    getMe: () => BOT,
    getUpdates: updates.getUpdates,
    deleteWebhook() {
      updates.setWebhook(false)
      return true
    },
    setMyCommands({ commands }) {
      if (commands.length > 100) throw invalid('BOT_COMMANDS_TOO_MUCH')
      for (const { command, description } of commands) {
        if (!/^[a-z\d_]{1,32}$/.test(command)) throw invalid('BOT_COMMAND_INVALID')
        if (!description || description.length > 256) throw invalid('BOT_COMMAND_DESCRIPTION_INVALID')
      }
      menu = commands
      return true
    },
    answerCallbackQuery({ callback_query_id, text = '' }) {
      if (text.length > 200) throw invalid('MESSAGE_TOO_LONG')
      if (pressAnswers.has(callback_query_id)) throw badRequest('query is too old and response timeout expired')
      pressAnswers.set(callback_query_id, text)
      return true
    },
  }
  const accepts = (token) => token === TOKEN && !revoked
  const rates = createRates(now, rateLimits)
  const server = await serve({ basePath, accepts, methods, rates, faults, files, events, violations })

  return {
    // What the fake of every platform has. `shown`, `preview` and `typing` also take a group or a topic.
    channel: { type: 'telegram', botToken: TOKEN, apiBaseUrl: server.url },
    env: {},
    secrets: [TOKEN, SECRET],
    users: { owner: people.user(-1), friend: people.user(-2), stranger: people.user(-3) },
    ...people,
    chatOf: (user) => user,
    confirmed: (handle) => until(() => handle.entry.confirmed),
    shown: chats.shown,
    preview: chats.preview,
    typing: chats.typing,
    /** Hits sends, uploads and edits, never drafts. Plain text is not hit by 'bad-markup'. */
    failSends(kind, count = 1, user = undefined) {
      const sends = kind === 'stall' ? UPLOADS : ['sendMessage', 'editMessageText', ...UPLOADS]
      const hits = ({ method, payload }) =>
        sends.includes(method) &&
        (kind !== 'bad-markup' || payload.parse_mode) &&
        (!user || payload.chat_id === Number.parseInt(user, 10))
      faults.plan(hits, kind, { count })
    },
    revoke() {
      revoked = true
      updates.refusePoll(unauthorized())
    },
    connected: () => until(updates.isPolled),
    until,
    events,
    violations,
    close: server.close,

    // Telegram's own, beside the rest of `people`.
    bot: BOT,
    calls: server.calls,
    menu: () => menu,
    /** The line shown to whoever pressed, which may be empty. Undefined while the button still spins. */
    pressAnswer: ({ content }) => pressAnswers.get(content.id),
    /** `options` are `count`, and `retryAfter` in seconds. A poll that is open ends, so that the next one is hit. */
    fail(method, kind, options = {}) {
      faults.plan((call) => call.method === method, kind, options)
      if (method === 'getUpdates') updates.endPoll()
    },
    setWebhook: updates.setWebhook,
    restartUpdateIdsAt: updates.restartIdsAt,
    /** A call by some other program that has the token. Resolves with the body of the answer. */
    async call(method, payload = {}) {
      const response = await fetch(`${server.url}/bot${TOKEN}/${method}`, {
        method: 'POST',
        body: JSON.stringify(payload),
      })
      return response.json()
    },
  }
}
