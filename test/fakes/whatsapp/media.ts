// The media server, which speaks only HTTPS, and the phones' side of its cipher.
import { createHash, randomBytes } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { createServer } from 'node:https'
import {
  aesDecryptWithIV,
  aesEncryptGCM,
  aesEncrypWithIV,
  getBinaryNodeChild,
  getMediaKeys,
  hkdf,
  hmacSign,
  proto,
} from '@whiskeysockets/baileys'
import selfsigned from 'selfsigned'
import { serveFile, startCdn, typeOf } from '../files.js'
import { node, SERVER } from './nodes.js'

const TYPES = { image: 'image', voice: 'audio', video: 'video', file: 'document' }
const MAC_LENGTH = 10

const sha256 = (bytes) => createHash('sha256').update(bytes).digest()
const macOf = (ciphertext, { iv, macKey }) => hmacSign(Buffer.concat([iv, ciphertext]), macKey).subarray(0, MAC_LENGTH)

const identity = selfsigned.generate([{ name: 'commonName', value: 'Fake WhatsApp' }], {
  keySize: 2048,
  algorithm: 'sha256',
  extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
})

export async function createMedia(world, certificatePath) {
  const stored = new Map()
  const auth = world.secret('media-auth')
  const keep = (file) => {
    const path = `/v/${stored.size}.enc`
    stored.set(path, file)
    return path
  }

  await writeFile(certificatePath, identity.cert)
  const tls = createServer({ key: identity.private, cert: identity.cert })
  const server = await startCdn(tls, world, ({ url, body, request, response }) => {
    if (request.method === 'GET') return serveFile(response, stored.get(url.pathname), world.events)
    const [, type, token] = /^\/mms\/(\w+)\/(.+)$/.exec(url.pathname) ?? []
    const isSigned = url.searchParams.get('auth') === auth && token === sha256(body).toString('base64url')
    if (!world.demand(isSigned, 'an upload with a wrong auth or hash')) return response.writeHead(400).end()
    const path = keep({ bytes: body, type })
    return response.end(JSON.stringify({ url: origin + path, direct_path: path }))
  })
  const origin = `https://${server.host}`

  return {
    ...server,
    origin,
    certificate: identity.cert,
    offer: () => node('media_conn', { auth, ttl: '300' }, [node('host', { hostname: server.host })]),

    /** With the fault 'renewable' the link has expired, and the sender's phone still has the file. */
    messageOf({ kind, name, bytes, fault }, fields) {
      const type = TYPES[kind]
      const mediaKey = randomBytes(32)
      const file = { mediaKey, fault: fault === 'renewable' ? 'expired' : fault, renewable: fault === 'renewable' }
      const directPath = keep(file)
      const body = {
        ...fields,
        url: origin + directPath,
        directPath,
        mediaKey,
        mimetype: kind === 'voice' ? 'audio/ogg; codecs=opus' : typeOf({ name }),
        fileLength: bytes.length,
        fileSha256: sha256(bytes),
        ...(kind === 'file' && { fileName: name }),
        ...(kind === 'voice' && { ptt: true }),
      }
      world.inTurn(async () => {
        const keys = await getMediaKeys(mediaKey, type)
        const ciphertext = aesEncrypWithIV(bytes, keys.cipherKey, keys.iv)
        file.bytes = Buffer.concat([ciphertext, macOf(ciphertext, keys)])
        body.fileEncSha256 = sha256(file.bytes)
      })
      return { [`${type}Message`]: body }
    },

    /** The answer of the phone that sent `message` to a request for its file. */
    renew(link, receipt, message) {
      const { id } = receipt.attrs
      const file = stored.get(Object.values(message)[0].directPath)
      const outcome = file.renewable ? { result: 1, directPath: keep({ bytes: file.bytes }) } : { result: 2 }
      const iv = randomBytes(12)
      const key = hkdf(file.mediaKey, 32, { info: 'WhatsApp Media Retry Notification' })
      const plain = proto.MediaRetryNotification.encode({ stanzaId: id, ...outcome }).finish()
      const sealed = [node('enc_p', {}, aesEncryptGCM(plain, key, iv, Buffer.from(id))), node('enc_iv', {}, iv)]
      const content = [node('encrypt', {}, sealed), getBinaryNodeChild(receipt, 'rmr')]
      link.send(node('notification', { id, from: SERVER, type: 'mediaretry' }, content))
    },

    /** The file that a phone gets out of a message, if it holds one. A picture has no name. */
    async fileIn({ imageMessage, documentMessage }) {
      const body = imageMessage ?? documentMessage
      if (!body) return undefined
      const kind = imageMessage ? 'image' : 'file'
      const { bytes: sealed, type } = stored.get(body.directPath)
      const keys = await getMediaKeys(body.mediaKey, TYPES[kind])
      const ciphertext = sealed.subarray(0, -MAC_LENGTH)
      const bytes = aesDecryptWithIV(ciphertext, keys.cipherKey, keys.iv)
      const isSigned = macOf(ciphertext, keys).equals(sealed.subarray(-MAC_LENGTH))
      const isSummed = sha256(bytes).equals(body.fileSha256) && sha256(sealed).equals(body.fileEncSha256)
      const isDescribed = type === TYPES[kind] && Number(body.fileLength) === bytes.length && body.mimetype
      world.demand(isSigned && isSummed && isDescribed, 'a file that differs from its message')
      return { name: body.fileName, bytes, kind }
    },
  }
}
