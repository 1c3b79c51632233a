// Encrypts and decrypts from file to file. It blocks its thread, so it runs in the pool.
import { createCipheriv, createDecipheriv, createHash, createHmac, type Hmac } from 'node:crypto'
import { closeSync, fsyncSync, openSync, readSync, statSync, writeFileSync } from 'node:fs'
import { codeOf } from '../base/errors.js'
import { sweepAfter } from './sweeper.js'

export interface Scheme {
  algorithm: 'aes-128-ecb' | 'aes-256-cbc'
  key: Uint8Array
  iv: Uint8Array | null
  /** The first `length` bytes of an HMAC-SHA256 over the IV and the ciphertext follow the ciphertext. */
  mac?: { key: Uint8Array; length: number }
  /** What the platform's checksums are. */
  hash: 'md5' | 'sha256'
}

interface CipherJob {
  from: string
  to: string
  scheme: Scheme
}

/** `hash` is in hex. */
export interface Summary {
  size: number
  hash: string
}

type Write = (bytes: Uint8Array) => void

const CHUNK_BYTES = 64 * 1024

export function encrypt({ from, to, scheme }: CipherJob): { plain: Summary; sealed: Summary } {
  const cipher = createCipheriv(scheme.algorithm, scheme.key, scheme.iv)
  const mac = macOf(scheme)
  const plainHash = createHash(scheme.hash)
  const { size } = statSync(from)
  const sealed = writeSummed(to, scheme, (write) => {
    const sign: Write = (bytes) => {
      mac?.update(bytes)
      write(bytes)
    }
    for (const chunk of chunksOf(from, 0, size)) {
      plainHash.update(chunk)
      sign(cipher.update(chunk))
    }
    sign(cipher.final())
    if (mac) write(mac.digest().subarray(0, scheme.mac?.length))
  })
  return { plain: { size, hash: plainHash.digest('hex') }, sealed }
}

/** Gives nothing if the bytes are damaged or the key does not fit. */
export function decrypt({ from, to, scheme }: CipherJob): Summary | undefined {
  const decipher = createDecipheriv(scheme.algorithm, scheme.key, scheme.iv)
  const mac = macOf(scheme)
  const { size } = statSync(from)
  const end = size - (scheme.mac?.length ?? 0)
  if (end <= 0) return undefined
  try {
    const plain = writeSummed(to, scheme, (write) => {
      for (const chunk of chunksOf(from, 0, end)) {
        mac?.update(chunk)
        write(decipher.update(chunk))
      }
      write(decipher.final())
    })
    const [signature] = chunksOf(from, end, size)
    return !mac || signature?.equals(mac.digest().subarray(0, size - end)) ? plain : undefined
  } catch (error) {
    if (String(codeOf(error)).startsWith('ERR_OSSL')) return undefined
    throw error
  }
}

const macOf = ({ mac, iv }: Scheme): Hmac | undefined => mac && createHmac('sha256', mac.key).update(iv ?? '')

/** Each chunk takes the place of the one before. */
function* chunksOf(path: string, start: number, end: number): Generator<Buffer> {
  const file = openSync(path, 'r')
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
  try {
    for (let position = start; position < end; ) {
      const length = readSync(file, chunk, 0, Math.min(CHUNK_BYTES, end - position), position)
      if (length === 0) throw new Error('The file got shorter while it was read.')
      position += length
      yield chunk.subarray(0, length)
    }
  } finally {
    closeSync(file)
  }
}

function writeSummed(path: string, scheme: Scheme, fill: (write: Write) => void): Summary {
  const file = openSync(path, 'w', 0o600)
  const hash = createHash(scheme.hash)
  let size = 0
  try {
    fill((bytes) => {
      writeFileSync(file, bytes)
      hash.update(bytes)
      size += bytes.length
      sweepAfter(bytes)
    })
    fsyncSync(file)
    return { size, hash: hash.digest('hex') }
  } finally {
    closeSync(file)
  }
}
