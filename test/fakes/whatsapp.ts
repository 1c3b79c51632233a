// A strict WhatsApp on loopback: the real handshake and real Signal encryption on one side, people's phones on the
// other. It shares the library's codec, so it proves our connector and not agreement with the live service.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { silenceLibsignal } from '../../src/channels/whatsapp/quiet.js'
import { createDevices } from './whatsapp/devices.js'
import { createGroups } from './whatsapp/groups.js'
import { createMailbox } from './whatsapp/mailbox.js'
import { createMedia } from './whatsapp/media.js'
import { createPairing } from './whatsapp/pairing.js'
import { createPhones, lidOf } from './whatsapp/phones.js'
import { createQueries } from './whatsapp/queries.js'
import { createSends } from './whatsapp/sends.js'
import { startServer } from './whatsapp/server.js'
import { createWorld } from './world.js'

const user = (n) => `${12_025_551_000 + n}@s.whatsapp.net`
const ACCOUNT = user(-900)

function createWhatsappWorld(now) {
  const shared = createWorld(now)
  let lastStep = Promise.resolve()
  return {
    ...shared,
    account: ACCOUNT,
    phoneOf: createPhones(),
    undecrypted: [],
    /** Without `endOfBacklog` the server never says that the messages which waited are all through. */
    switches: { endOfBacklog: true },
    /** Encryption is asynchronous, so the fake takes one step at a time to keep things in order. */
    inTurn(step) {
      lastStep = lastStep
        .then(step)
        .catch((error) => shared.demand(false, `the fake could not follow: ${error.stack}`))
        .then(shared.changed)
      return lastStep
    },
  }
}

export async function startWhatsapp({ now = Date.now } = {}) {
  silenceLibsignal()
  const world = createWhatsappWorld(now)
  const root = await mkdtemp(join(tmpdir(), 'whatsapp-'))
  const env = { NODE_EXTRA_CA_CERTS: join(root, 'media.pem') }
  const media = await createMedia(world, env.NODE_EXTRA_CA_CERTS)
  const devices = createDevices(world)
  const pairing = createPairing(world, devices)
  const groups = createGroups(devices, ACCOUNT)
  const mailbox = createMailbox(world, devices, media)
  const sends = createSends(world, { devices, groups, media, mailbox })
  const versions = []

  const server = await startServer(world, {
    greet(link) {
      const { primary, secondary, tertiary } = link.payload.userAgent.appVersion
      versions.push(`${primary}.${secondary}.${tertiary}`)
      return link.payload.devicePairingData ? pairing.offer(link) : devices.admit(link)
    },
    iq: createQueries(world, { devices, pairing, groups, mailbox, media }),
    message: sends.takeMessage,
    chatstate: sends.takeChatState,
    receipt: mailbox.takeReceipt,
    ack: (link, ack) => (ack.attrs.class === 'message' ? mailbox : pairing).takeAck(link, ack),
    presence: (_link, { attrs }) => world.demand(attrs.type !== 'available', 'going online, which mutes the phone'),
    // The client sends this right after it has told its user that the connection is open.
    ib(link) {
      link.ready = link.active
    },
  })

  const entryFor = (folder) => ({
    type: 'whatsapp',
    webSocketUrl: server.url,
    authDirectoryPath: join(root, folder),
    reconnectDelayMs: 20,
  })
  const channel = entryFor('linked')
  await devices.linkInto(channel.authDirectoryPath)
  const link = () => devices.current().link

  return {
    // What the fake of every platform has. `shown` and `typing` also take a group, or `account` for the self-chat.
    channel,
    env,
    secrets: world.secrets,
    users: { owner: user(-1), friend: user(-2), stranger: user(-3) },
    user,
    chatOf: (someone) => someone,
    write: mailbox.write,
    redeliver: mailbox.redeliver,
    confirmed: mailbox.confirmed,
    shown: sends.shown,
    typing: sends.typing,
    failSends: media.withStall(sends.failSends),
    revoke() {
      devices.current().unlinked = true
      link()?.close(401)
    },
    connected: () => world.until(() => link()?.ready && link().isOpen()),
    until: world.until,
    events: world.events,
    violations: world.violations,
    async close() {
      await Promise.all([server.close(), media.close()])
      await rm(root, { recursive: true, force: true, maxRetries: 3 })
    },

    // WhatsApp's own. `write(account, text)` is a note to self.
    account: ACCOUNT,
    lidOf,
    media: { origin: media.origin, certificate: media.certificate },
    unlinkedChannel: entryFor('unlinked'),
    ...pairing.phone,
    post: mailbox.post,
    passOn: mailbox.passOn,
    group: groups.create,
    join: groups.join,
    leave: groups.leave,
    askAgain: sends.askAgain,
    closeWith: (code) => link().close(code),
    goSilent: () => link().goSilent(),
    refuseNextLogin: devices.refuseNextLogin,
    switches: world.switches,
    /** The client version of each connection so far. */
    versions,
    /** The id of each send so far, taken or not. */
    sendIds: sends.sendIds,
    /** What the gateway could not decrypt, and what a phone could not. */
    askedAgain: mailbox.askedAgain,
    undecrypted: world.undecrypted,
  }
}
