// The devices that are linked to the account, and who is let in as one.
import {
  Curve,
  getBinaryNodeChild,
  getBinaryNodeChildUInt,
  getNextPreKeysNode,
  proto,
  useMultiFileAuthState,
  WA_ADV_ACCOUNT_SIG_PREFIX,
} from '@whiskeysockets/baileys'
import { node, userOf, withDevice } from './nodes.js'
import { lidOf, publicKeysOf } from './phones.js'

const STORED_PRE_KEYS = 20

export function createDevices(world) {
  const devices = []
  const refusals = []

  function add(noiseKey, publicKeys) {
    const number = devices.length + 1
    const [jid, lid] = [world.account, lidOf(world.account)].map((id) => withDevice(id, number))
    const device = { number, jid, lid, noiseKey, ...publicKeys, preKeys: [], preKeyIds: new Set(), queue: [] }
    devices.push(device)
    return device
  }

  /** The phone's word that the device is one of its own. */
  function vouchFor(device) {
    const { identity } = world.phoneOf(world.account)
    const details = proto.ADVDeviceIdentity.encode({ rawId: 1, timestamp: 1, keyIndex: device.number }).finish()
    const signed = Buffer.concat([WA_ADV_ACCOUNT_SIG_PREFIX, details, device.identity])
    return { details, accountSignatureKey: identity.public, accountSignature: Curve.sign(identity.private, signed) }
  }

  function takePreKeys(device, upload) {
    for (const key of getBinaryNodeChild(upload, 'list').content) {
      const id = getBinaryNodeChildUInt(key, 'id', 3)
      if (world.demand(!device.preKeyIds.has(id), 'a pre-key id that was uploaded before')) device.preKeys.push(key)
      device.preKeyIds.add(id)
    }
  }

  return {
    add,
    vouchFor,
    takePreKeys,
    /** People write to the newest device that has keys on the server. */
    current: () => devices.findLast(({ preKeyIds }) => preKeyIds.size > 0),
    refuseNextLogin: (code) => refusals.push(code),

    admit(link) {
      const { username, device: number } = link.payload
      const device = String(username) === userOf(world.account) && devices[number - 1]
      const known = device && !device.unlinked && link.noiseKey.equals(device.noiseKey)
      const refusal = refusals.shift() ?? (!known && 401)
      if (refusal) return link.refuse(refusal)
      if (device.link?.isOpen()) device.link.close(440)
      link.device = device
      device.link = link
      link.send(node('success', { lid: device.lid }))
    },

    /** Links a device without a scan, and stores it with the library's own store, as tia-gateway 0.4 did. */
    async linkInto(directory) {
      const { state, saveCreds } = await useMultiFileAuthState(directory)
      const { creds } = state
      const device = add(creds.noiseKey.public, publicKeysOf(creds))
      const { update, node: upload } = await getNextPreKeysNode(state, STORED_PRE_KEYS)
      Object.assign(creds, update, { me: { id: device.jid, lid: device.lid }, account: vouchFor(device) })
      takePreKeys(device, upload)
      await saveCreds()
      const privateKeys = [creds.noiseKey, creds.signedIdentityKey, creds.signedPreKey.keyPair]
      world.secrets.push(creds.advSecretKey, ...privateKeys.map((pair) => pair.private.toString('base64')))
    },
  }
}
