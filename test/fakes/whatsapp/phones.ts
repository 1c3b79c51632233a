// Each person's phone, with real Signal sessions, so that lost or stale keys of the gateway fail.
import {
  addTransactionCapability,
  Curve,
  DEFAULT_CONNECTION_CONFIG,
  encodeBigEndian,
  encodeWAMessage,
  initAuthCreds,
  KEY_BUNDLE_TYPE,
  parseAndInjectE2ESessions,
  proto,
  unpadRandomMax16,
  xmppPreKey,
  xmppSignedPreKey,
} from '@whiskeysockets/baileys'
import { createLog } from '../../../src/base/log.js'
import { libraryLogger } from '../../../src/channels/whatsapp/quiet.js'
import { undoFailedTrials } from '../../../src/channels/whatsapp/session-trials.js'
import { node, SERVER, userOf, withDevice } from './nodes.js'

const logger = libraryLogger(createLog('error', () => {}))
const LID_PREFIX = '99'

export const lidOf = (user) => `${LID_PREFIX}${userOf(user)}@lid`

/** The phone JID behind any address of a person. */
export const personAt = (jid) => `${userOf(jid).slice(jid.endsWith('@lid') ? LID_PREFIX.length : 0)}@${SERVER}`

/** The public keys that a session starts from. Without a pre-key it starts from the signed one alone. */
const bundleOf = ({ registrationId, identity, signedPreKey }, preKey) => [
  node('registration', {}, encodeBigEndian(registrationId)),
  node('type', {}, KEY_BUNDLE_TYPE),
  node('identity', {}, identity),
  signedPreKey,
  ...(preKey ? [preKey] : []),
]

export const publicKeysOf = (creds) => ({
  registrationId: creds.registrationId,
  identity: creds.signedIdentityKey.public,
  signedPreKey: xmppSignedPreKey(creds.signedPreKey),
})

function keysInMemory() {
  const stored = {}
  const get = (type, ids) => Object.fromEntries(ids.map((id) => [id, stored[type]?.[id]]))
  const set = (data) => {
    for (const [type, values] of Object.entries(data)) stored[type] = { ...stored[type], ...values }
  }
  return addTransactionCapability({ get, set }, logger, { maxCommitRetries: 1, delayBetweenTriesMs: 0 })
}

function createPhone(user) {
  const creds = initAuthCreds()
  const keys = keysInMemory()
  const signal = DEFAULT_CONNECTION_CONFIG.makeSignalRepository({ creds, keys }, logger)
  // A real phone does not have this flaw of the library.
  undoFailedTrials(keys, signal)
  const groupsKeyed = new Set()
  const enc = (type, ciphertext) => node('enc', { v: '2', type }, ciphertext)

  async function seal(device, message, { afresh = false } = {}) {
    const jid = device.lid
    if (afresh || !(await signal.validateSession(jid)).exists) {
      const keyed = node('user', { jid }, bundleOf(device, device.preKeys.shift()))
      await parseAndInjectE2ESessions(node('iq', {}, [node('list', {}, [keyed])]), signal)
    }
    const { type, ciphertext } = await signal.encryptMessage({ jid, data: encodeWAMessage(message) })
    return enc(type, ciphertext)
  }

  return {
    identity: creds.signedIdentityKey,
    seal,

    async sealForGroup(device, group, message) {
      const sealed = await signal.encryptGroupMessage({ group, meId: lidOf(user), data: encodeWAMessage(message) })
      const forAll = enc('skmsg', sealed.ciphertext)
      if (groupsKeyed.has(`${group} ${device.lid}`)) return [forAll]
      groupsKeyed.add(`${group} ${device.lid}`)
      const senderKey = { groupId: group, axolotlSenderKeyDistributionMessage: sealed.senderKeyDistributionMessage }
      return [await seal(device, { senderKeyDistributionMessage: senderKey }), forAll]
    },

    async open(device, { attrs: { type }, content }, group) {
      const authorJid = device.lid
      const padded = await (type === 'skmsg'
        ? signal.decryptGroupMessage({ group, authorJid, msg: content })
        : signal.decryptMessage({ jid: authorJid, type, ciphertext: content }))
      const message = proto.Message.decode(unpadRandomMax16(padded))
      const item = message.senderKeyDistributionMessage
      if (item) await signal.processSenderKeyDistributionMessage({ authorJid, item })
      return message.deviceSentMessage?.message ?? message
    },

    async bundle() {
      const id = creds.nextPreKeyId++
      const pair = Curve.generateKeyPair()
      await keys.set({ 'pre-key': { [id]: pair } })
      return bundleOf(publicKeysOf(creds), xmppPreKey(pair, id))
    },
  }
}

/** Gives the phone at an address, or with `device` another of that person's devices. */
export function createPhones() {
  const phones = new Map()
  return (jid, device = 0) => {
    const address = withDevice(personAt(jid), device)
    if (!phones.has(address)) phones.set(address, createPhone(address))
    return phones.get(address)
  }
}
