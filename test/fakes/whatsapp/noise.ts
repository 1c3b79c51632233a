// The responder's side of Noise XX, as WhatsApp uses it.
import {
  aesDecryptGCM,
  aesEncryptGCM,
  Curve,
  hkdf,
  NOISE_MODE,
  NOISE_WA_HEADER,
  proto,
  sha256,
} from '@whiskeysockets/baileys'

const NOTHING = Buffer.alloc(0)
const [root, intermediate, serverKey] = Array.from({ length: 3 }, Curve.generateKeyPair)

function certify(subject, serial, issuer) {
  const fields = { serial, issuerSerial: serial - 1, key: subject.public }
  const details = proto.CertChain.NoiseCertificate.Details.encode(fields).finish()
  return { details, signature: Curve.sign(issuer.private, details) }
}

// The pinned library takes a chain from any root. One that checks will have to be told of this one.
const CHAIN = proto.CertChain.encode({
  intermediate: certify(intermediate, 1, root),
  leaf: certify(serverKey, 2, intermediate),
}).finish()

function cipherOf(key) {
  let counter = 0
  const nextIv = () => {
    const iv = Buffer.alloc(12)
    iv.writeUInt32BE(counter++, 8)
    return iv
  }
  return {
    seal: (plain, bound = NOTHING) => aesEncryptGCM(plain, key, nextIv(), bound),
    open: (sealed, bound = NOTHING) => aesDecryptGCM(sealed, key, nextIv(), bound),
  }
}

/** Gives the answer to a client's hello, and the function that takes its last word. */
export function answerHello(helloBytes) {
  let hash = Buffer.from(NOISE_MODE)
  let chainingKey = hash
  let cipher

  const absorb = (bytes) => {
    hash = sha256(Buffer.concat([hash, bytes]))
    return bytes
  }
  const derive = (input) => {
    const keys = Buffer.from(hkdf(input, 64, { salt: chainingKey, info: '' }))
    return [keys.subarray(0, 32), keys.subarray(32)]
  }
  const mix = (ours, theirs) => {
    const [chained, key] = derive(Curve.sharedKey(ours.private, theirs))
    chainingKey = chained
    cipher = cipherOf(key)
  }
  const seal = (plain) => absorb(cipher.seal(plain, hash))
  const open = (sealed) => {
    const plain = cipher.open(sealed, hash)
    absorb(sealed)
    return plain
  }

  const theirEphemeral = proto.HandshakeMessage.decode(helloBytes).clientHello.ephemeral
  const ephemeral = Curve.generateKeyPair()
  for (const part of [NOISE_WA_HEADER, theirEphemeral, ephemeral.public]) absorb(part)
  mix(ephemeral, theirEphemeral)
  const sealedKey = seal(serverKey.public)
  mix(serverKey, theirEphemeral)
  const serverHello = { ephemeral: ephemeral.public, static: sealedKey, payload: seal(CHAIN) }

  return {
    answer: proto.HandshakeMessage.encode({ serverHello }).finish(),
    finish(finishBytes) {
      const { clientFinish } = proto.HandshakeMessage.decode(finishBytes)
      const noiseKey = open(clientFinish.static)
      mix(ephemeral, noiseKey)
      const payload = proto.ClientPayload.decode(open(clientFinish.payload))
      const [reading, writing] = derive(NOTHING).map(cipherOf)
      return { noiseKey, payload, open: reading.open, seal: writing.seal }
    },
  }
}
