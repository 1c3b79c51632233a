// Our ids have the usual shape, 3EB0 and 18 hex digits. The last six are a checksum of the rest, by which an echo of
// our own send is known without any record, also after a restart.
import { createHash } from 'node:crypto'

const CHECKSUM_LENGTH = 6

const hexOf = (text: string, length: number): string =>
  createHash('sha256').update(`tia-gateway ${text}`).digest('hex').slice(0, length).toUpperCase()

const withChecksum = (stem: string): string => stem + hexOf(stem, CHECKSUM_LENGTH)

export const messageIdOf = (key: string): string => withChecksum(`3EB0${hexOf(key, 12)}`)

export const isOurMessageId = (id: string): boolean => id === withChecksum(id.slice(0, -CHECKSUM_LENGTH))
