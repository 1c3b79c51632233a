// A strict iLink server on loopback, and the phones of the people who talk to its bot.

import { AccountFiles } from '../../src/channels/wechat/account-files.js'
import { createCdn } from './wechat/cdn.js'
import { createLogin } from './wechat/login.js'
import { createMailbox } from './wechat/mailbox.js'
import { createPhones } from './wechat/phones.js'
import { startServer } from './wechat/server.js'
import { createWechatWorld } from './wechat/world.js'

const user = (n) => `oUser_${n}@im.wechat`

export async function startWechat({ now = Date.now } = {}) {
  const users = { owner: 'oOwner_X1@im.wechat', friend: 'oFriend_Y2@im.wechat', stranger: 'oStranger_Z3@im.wechat' }
  const world = createWechatWorld(now)
  const { token } = world.bind(users.owner)
  const cdn = await createCdn(world)
  const mailbox = createMailbox(world, cdn)
  const phones = createPhones(world, cdn)
  const login = createLogin(world, users.owner)
  const server = await startServer(world, {
    ...mailbox.endpoints,
    ...phones.endpoints,
    ...login.endpoints,
    getuploadurl: cdn.getuploadurl,
  })
  const channelWithoutToken = {
    type: 'wechat',
    apiBaseUrl: world.addresses.first,
    cdnBaseUrl: cdn.base,
    reconnectDelayMs: 20,
  }

  return {
    channel: { ...channelWithoutToken, token },
    env: {},
    secrets: world.secrets,
    users,
    user,
    chatOf: (someone) => someone,
    write: mailbox.write,
    redeliver: mailbox.redeliver,
    confirmed: mailbox.confirmed,
    connected: mailbox.connected,
    shown: phones.shown,
    typing: phones.typing,
    failSends: cdn.withStall(phones.failSends),
    revoke: world.revoke,
    until: world.until,
    events: world.events,
    violations: world.violations,
    close: () => Promise.all([server.close(), cdn.close()]),

    // The rest is WeChat's alone.
    channelWithoutToken,
    addresses: world.addresses,
    switches: world.switches,
    bot: () => world.bot,
    calls: server.calls,
    answerNext: server.answerNext,
    deliver: mailbox.deliver,
    itemOf: cdn.itemOf,
    answerUploads: cdn.answerUploads,
    endPoll: mailbox.endPoll,
    expireTickets: phones.expireTickets,
    login: login.phone,

    /** Leaves a stored login in `directory`, as the owner's scan would. After `revoke` it is for a new bot. */
    async logIn(directory) {
      const bot = world.bot.revoked ? world.bind(users.owner) : world.bot
      const files = new AccountFiles({ directory, settings: { token } })
      await files.saveLogin({ token: bot.token, baseUrl: world.addresses.current, owner: bot.owner })
    },
  }
}
