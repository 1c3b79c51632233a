// What the parts of the fake share.
import { randomUUID } from 'node:crypto'
import { createWorld } from '../world.js'

export const SESSION_TIMEOUT = { errcode: -14, errmsg: 'session timeout' }

export function createWechatWorld(now) {
  // Neighbours among these are one and the same number to JSON.parse.
  let lastId = 7497484083968569735n

  const world = {
    ...createWorld(now),
    /** `first` is the configured data centre, `second` another, and `current` the one that serves the bot. */
    addresses: {},
    bot: undefined,
    /** Behaviour that some users of the real service report. */
    switches: {
      /**
       * A poll with an old or empty cursor brings everything after it again (Lingtai-AI/lingtai-kernel#508), or nothing
       * (Tencent/openclaw-weixin#164). A list of users has it for their messages alone.
       */
      replay: false,
      idsAsStrings: false,
      /** The third send within a second silences the bot for an hour, and each further try renews that. */
      burstPenalty: false,
      onlyNewestContextToken: false,
      /** The CDN's addresses come whole, and not as a parameter. */
      fullUrls: false,
    },

    nextId: () => ++lastId,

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
  }
  return world
}
