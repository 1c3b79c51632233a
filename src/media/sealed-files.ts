// Transfers of files that a platform keeps encrypted. The ciphertext is a file of its own for as long as it is needed.
import { mkdir, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Scheme, Summary } from './ciphers.js'
import { inMediaPool } from './media-pool.js'
import { download, type Payload, type Route, rawPayload, type Target } from './transfer.js'
import { damaged, tooLarge } from './transfer-errors.js'

const MOST_PADDING = 16
const SUFFIX = '.sealed'

interface SealedSource {
  url: string
  headers?: Record<string, string>
  scheme: Scheme
  /** What the sender says of the plain bytes. */
  expected: Partial<Summary>
}

export interface Sealed {
  plain: Summary
  sealed: Summary
  payload: Payload
}

/** When it fails, it leaves no file: neither ciphertext nor what a wrong key made of it is ever passed on. */
export async function downloadSealed(route: Route, source: SealedSource, into: Target): Promise<void> {
  const { scheme, expected, ...request } = source
  if ((expected.size ?? 0) > into.maxBytes) throw tooLarge(into.maxBytes)
  const from = into.path + SUFFIX
  try {
    await download(route, request, { path: from, maxBytes: into.maxBytes + MOST_PADDING + (scheme.mac?.length ?? 0) })
    const plain = await inMediaPool('decrypt', { from, to: into.path, scheme })
    if (!plain || (expected.size && expected.size !== plain.size)) throw damaged()
    if (expected.hash && expected.hash.toLowerCase() !== plain.hash) throw damaged()
    if (plain.size > into.maxBytes) throw tooLarge(into.maxBytes)
  } catch (error) {
    await rm(into.path, { force: true })
    throw error
  } finally {
    await rm(from, { force: true })
  }
}

/** Removes what a crash left of `withSealed`. For the holder of the account, before it sends anything. */
export async function discardSealed(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => [])
  await Promise.all(
    names.filter((name) => name.endsWith(SUFFIX)).map((name) => rm(join(folder, name), { force: true })),
  )
}

/** Encrypts a file into `folder` for the time of `use`. */
export async function withSealed<T>(
  file: { key: string; path: string },
  scheme: Scheme,
  folder: string,
  use: (sealed: Sealed) => Promise<T>,
): Promise<T> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const to = join(folder, file.key + SUFFIX)
  try {
    const summaries = await inMediaPool('encrypt', { from: file.path, to, scheme })
    return await use({ ...summaries, payload: rawPayload(to, summaries.sealed.size) })
  } finally {
    await rm(to, { force: true })
  }
}
