// Linking a new device by QR code or pairing code.
import { randomBytes, randomUUID } from 'node:crypto'
import {
  aesDecryptCTR,
  aesDecryptGCM,
  aesEncryptCTR,
  Curve,
  derivePairingCodeKey,
  getBinaryNodeChildBuffer,
  hkdf,
  hmacSign,
  proto,
} from '@whiskeysockets/baileys'
import { node, SERVER } from './nodes.js'

const REFS_PER_CONNECTION = 3

export function createPairing(world, devices) {
  let waiting
  const retiredSecrets = new Set()
  const fromServer = (tag, type, content) => node(tag, { from: SERVER, id: randomUUID(), type }, content)
  const secretIn = (qr) => qr.split(',')[3]

  function succeed(link, secret) {
    const { eRegid, eIdent, eSkeyId, eSkeyVal, eSkeySig } = link.payload.devicePairingData
    const signedPreKey = Object.entries({ id: eSkeyId, value: eSkeyVal, signature: eSkeySig })
    const device = devices.add(link.noiseKey, {
      registrationId: Buffer.from(eRegid).readUInt32BE(),
      identity: eIdent,
      signedPreKey: node(
        'skey',
        {},
        signedPreKey.map(([tag, bytes]) => node(tag, {}, bytes)),
      ),
    })
    const details = proto.ADVSignedDeviceIdentity.encode(devices.vouchFor(device)).finish()
    const identity = proto.ADVSignedDeviceIdentityHMAC.encode({ details, hmac: hmacSign(details, secret) }).finish()
    const content = [node('device', { jid: device.jid, lid: device.lid }), node('device-identity', {}, identity)]
    link.send(fromServer('iq', 'set', [node('pair-success', {}, content)]))
  }

  function finishByCode(link, request) {
    const { sharedKey } = link.byCode
    const wrapped = getBinaryNodeChildBuffer(request, 'link_code_pairing_wrapped_key_bundle')
    const info = 'link_code_pairing_key_bundle_encryption_key'
    const key = hkdf(sharedKey, 32, { salt: wrapped.subarray(0, 32), info })
    const bundle = aesDecryptGCM(wrapped.subarray(44), key, wrapped.subarray(32, 44), Buffer.alloc(0))
    const identityKey = Curve.sharedKey(world.phoneOf(world.account).identity.private, bundle.subarray(0, 32))
    succeed(link, hkdf(Buffer.concat([sharedKey, identityKey, bundle.subarray(64)]), 32, { info: 'adv_secret' }))
  }

  return {
    offer(link) {
      waiting = link
      link.refs = Array.from({ length: REFS_PER_CONNECTION }, () => world.secret('ref'))
      const refs = link.refs.map((ref) => node('ref', {}, Buffer.from(ref)))
      link.send(fromServer('iq', 'set', [node('pair-device', {}, refs)]))
    },

    takeCodeRequest(link, request) {
      if (request.attrs.stage === 'companion_finish') return finishByCode(link, request)
      world.demand(request.attrs.jid === world.account, 'a pairing code for another number')
      link.byCode = { wrapped: getBinaryNodeChildBuffer(request, 'link_code_pairing_wrapped_companion_ephemeral_pub') }
    },

    takeAck(link, { attrs }) {
      link.refreshAcknowledged ||= attrs.type === 'companion_reg_refresh'
    },

    phone: {
      /** Gives whether the phone takes the code. One of an ended connection or with a retired secret fails. */
      scan(qr) {
        const [ref, noiseKey] = qr.split('#').at(-1).split(',')
        world.secrets.push(secretIn(qr))
        const isLive =
          waiting.isOpen() && waiting.refs.includes(ref) && noiseKey === waiting.noiseKey.toString('base64')
        if (!isLive || retiredSecrets.has(secretIn(qr))) return false
        succeed(waiting, Buffer.from(secretIn(qr), 'base64'))
        return true
      },

      /** Retires the secret in `qr`, and resolves once the client has acknowledged that. */
      retireQrSecret(qr) {
        retiredSecrets.add(secretIn(qr))
        waiting.send(fromServer('notification', 'companion_reg_refresh', [node('companion_reg_refresh')]))
        return world.until(() => waiting.refreshAcknowledged)
      },

      async enterCode(code) {
        world.secrets.push(code)
        const byCode = await world.until(() => waiting.byCode)
        const [salt, iv, theirs] = [[0, 32], [32, 48], [48]].map((range) => byCode.wrapped.subarray(...range))
        const key = await derivePairingCodeKey(code, salt)
        const ephemeral = Curve.generateKeyPair()
        byCode.sharedKey = Curve.sharedKey(ephemeral.private, aesDecryptCTR(theirs, key, iv))
        const wrapped = Buffer.concat([salt, iv, aesEncryptCTR(ephemeral.public, key, iv)])
        const hello = node('link_code_companion_reg', { stage: 'primary_hello' }, [
          node('link_code_pairing_ref', {}, randomBytes(16)),
          node('primary_identity_pub', {}, world.phoneOf(world.account).identity.public),
          node('link_code_pairing_wrapped_primary_ephemeral_pub', {}, wrapped),
        ])
        waiting.send(fromServer('notification', 'link_code_companion_reg', [hello]))
      },
    },
  }
}
