// What people write. The server keeps each message until the device has confirmed it, and never sends it afterwards.
import { randomBytes } from 'node:crypto'
import { getBinaryNodeChild, isJidGroup, isJidStatusBroadcast, proto } from '@whiskeysockets/baileys'
import { node, withDevice } from './nodes.js'
import { lidOf } from './phones.js'

const ALREADY_DECRYPTED = '487'

/** How the server names a sender: its address, and the attribute that holds the other form. */
const ADDRESSING = {
  lid: (user, role) => [lidOf(user), { [`${role}_pn`]: user }],
  'lid-only': (user) => [lidOf(user), {}],
  phone: (user, role) => [user, { [`${role}_lid`]: lidOf(user) }],
  'phone-only': (user) => [user, {}],
  hosted: (user) => [lidOf(user).replace('@', '@hosted.'), {}],
}

const isShared = (chat) => isJidGroup(chat) || isJidStatusBroadcast(chat)

const copyOf = ({ id, user, message, sentAt, options: { chat } }) => ({
  key: { id, remoteJid: chat ?? lidOf(user) },
  participant: chat && lidOf(user),
  message,
  messageTimestamp: Math.floor(sentAt / 1000),
})

export function createMailbox(world, devices, media) {
  const handles = []
  /** The ids of messages that the client could not decrypt and asked for again. */
  const askedAgain = []

  function envelopeOf({ id, user, sentAt, options: { chat, addressing = 'lid', device, peer } }) {
    const [address, otherForm] = ADDRESSING[addressing](user, isShared(chat) ? 'participant' : 'sender')
    const author = withDevice(address, device)
    const route = isShared(chat)
      ? { from: chat, participant: author }
      : {
          from: author,
          recipient: user === world.account && !peer ? ADDRESSING[addressing](chat ?? user)[0] : undefined,
        }
    return {
      id,
      t: String(Math.floor(sentAt / 1000)),
      type: 'text',
      category: peer ? 'peer' : undefined,
      notify: `User ${user.slice(7, 11)}`,
      ...route,
      ...otherForm,
    }
  }

  async function seal(device, { user, message, options: { chat, device: number, withheld, peer } }, afresh) {
    if (withheld) return withheld === 'bare' ? [] : [node('unavailable')]
    if (!message) return [node('unavailable', { type: 'view_once' })]
    const phone = world.phoneOf(user, number)
    if (isShared(chat) && !afresh) return phone.sealForGroup(device, chat, message)
    const copy = user === world.account && !peer && { deviceSentMessage: { destinationJid: chat ?? user, message } }
    return [await phone.seal(device, copy || message, { afresh })]
  }

  function handOut(link, { handle, stanza }, attrs = {}) {
    link.send({ ...stanza, attrs: { ...stanza.attrs, ...attrs } })
    world.events.emit('delivered', handle)
  }

  function enqueue(handle, contentFor) {
    handle.unconfirmed++
    world.inTurn(async () => {
      const device = devices.current()
      handle.content = await contentFor(device)
      const entry = { handle, stanza: node('message', envelopeOf(handle), handle.content) }
      device.queue.push(entry)
      if (device.link?.active && device.link.isOpen()) handOut(device.link, entry)
    })
    return handle
  }

  function settle({ queue }, id) {
    const index = queue.findIndex(({ handle }) => handle.id === id)
    if (index >= 0) queue.splice(index, 1)[0].handle.unconfirmed--
  }

  /**
   * Sends any message, given as its protobuf fields; `null` is a view-once message. Options: `chat` (a group, the
   * status feed, or for the linked account whom it writes to), `addressing`, `device`, `id`, `sentAt`, `garbled`
   * for a first copy that cannot be decrypted, and `withheld` for one that reaches only the account's phone
   * (with `'bare'`, its stanza is empty).
   */
  function post(user, message, options = {}) {
    const { id = `3A${randomBytes(9).toString('hex').toUpperCase()}`, sentAt = world.now(), garbled } = options
    const handle = { id, user, message, sentAt, options, unconfirmed: 0 }
    handles.push(handle)
    return enqueue(handle, async (device) => {
      const content = await seal(device, handle)
      if (garbled) content.at(-1).content.fill(0, 40)
      return content
    })
  }

  /** Sends copies, each as its protobuf fields or bytes, in the way of the account's phone. Options: `from`, and those of `post`. */
  function passOn(copies, { from = world.account, ...options } = {}) {
    const resultOf = (copy) => ({
      placeholderMessageResendResponse: {
        webMessageInfoBytes: Buffer.isBuffer(copy) ? copy : proto.WebMessageInfo.encode(copy).finish(),
      },
    })
    const protocolMessage = {
      type: proto.Message.ProtocolMessage.Type.PEER_DATA_OPERATION_REQUEST_RESPONSE_MESSAGE,
      peerDataOperationRequestResponseMessage: { peerDataOperationResult: copies.map(resultOf) },
    }
    return post(from, { protocolMessage }, { ...options, peer: true })
  }

  return {
    post,
    passOn,
    askedAgain,

    /**
     * Beside those of `post`: `quote` (an entry of `shown` or a handle), `mentions` (JIDs), and `files`. Each of those
     * is a message, and the words are the caption of the first that takes one. Gives the last handle.
     */
    write(user, text, { quote, mentions, files = [], ...options } = {}) {
      const quoted = quote && {
        stanzaId: quote.id,
        participant: lidOf(quote.user ?? world.account),
        quotedMessage: quote.message ?? { conversation: quote.text },
      }
      const contextInfo = (quote || mentions) && { ...quoted, mentionedJid: mentions }
      const captioned = files.find(({ kind }) => kind !== 'voice')
      const words = { caption: text, contextInfo }
      const last = files.map((file) => post(user, media.messageOf(file, file === captioned && words), options)).at(-1)
      if (captioned || (last && !text)) return last
      return post(user, contextInfo ? { extendedTextMessage: { text, contextInfo } } : { conversation: text }, options)
    },

    /** As the sender's phone retries, under the same id. With `sameCiphertext` it is the server that repeats itself. */
    redeliver: (handle, { sameCiphertext = false } = {}) =>
      enqueue(handle, (device) => (sameCiphertext ? handle.content : seal(device, handle))),

    confirmed: (handle) => world.until(() => handle.unconfirmed === 0),

    activate(link) {
      const { queue } = link.device
      link.active = true
      world.events.emit('logged-in')
      for (const entry of queue) handOut(link, entry, { offline: '1' })
      if (world.switches.endOfBacklog) link.send(node('ib', {}, [node('offline', { count: String(queue.length) })]))
    },

    /** What a device asks of the account's phone. The handle of a withheld message gets that of its copy. */
    async takePeerMessage({ device }, stanza) {
      const { protocolMessage } = await world.phoneOf(world.account).open(device, getBinaryNodeChild(stanza, 'enc'))
      for (const { messageKey } of protocolMessage.peerDataOperationRequestMessage.placeholderMessageResendRequest) {
        const handle = handles.find(({ id, options }) => id === messageKey.id && options.withheld)
        if (handle) handle.passedOn = passOn([copyOf(handle)])
      }
    },

    takeReceipt(link, receipt) {
      const { id, type } = receipt.attrs
      const handle = handles.findLast((candidate) => candidate.id === id)
      if (type === 'server-error') return media.renew(link, receipt, handle.message)
      if (type !== 'retry') return settle(link.device, id)
      askedAgain.push(id)
      enqueue(handle, (current) => seal(current, handle, true))
    },

    /** An error gives the message up for good. */
    takeAck({ device }, { attrs: { id, error } }) {
      const isExcused = !error || error === ALREADY_DECRYPTED || askedAgain.includes(id)
      world.demand(isExcused, `a message was given up with error ${error}`)
      settle(device, id)
    },
  }
}
