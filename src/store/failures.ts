import { GatewayError, messageOf } from '../base/errors.js'
import { ALLOW_WRITING, MAKE_ROOM, remedyFor } from '../base/failures.js'

const SQLITE = { BUSY: 5, READONLY: 8, IOERR: 10, CORRUPT: 11, FULL: 13, CANTOPEN: 14, NOTADB: 26 }

/** Sorts a failure of the database at `path` by what a person can do about it. */
export function explain(error: unknown, path: string): Error {
  if (error instanceof GatewayError) return error
  const failure = (code: string, remedy = ''): Error =>
    new GatewayError(
      code,
      `Cannot use the database ${path}: ${messageOf(error)}. Nothing was deleted. ${remedy}`.trim(),
    )
  // The low byte is the kind of failure; the rest is detail.
  switch (((error as { errcode?: number }).errcode ?? 0) & 0xff) {
    case SQLITE.BUSY:
      return new GatewayError('STORE_LOCKED', `Another process has ${path} open.`)
    case SQLITE.FULL:
      return failure('STORE_FULL', MAKE_ROOM)
    // This is all that SQLite says of a quota or a limit on file sizes.
    case SQLITE.IOERR:
      return failure('STORE_FULL', `${MAKE_ROOM} If there is room, check the disk.`)
    case SQLITE.CORRUPT:
    case SQLITE.NOTADB:
      return failure(
        'STORE_DAMAGED',
        'Restore it from a backup, or move it and its -wal file away to start without its history, queues and pairings.',
      )
    case SQLITE.READONLY:
    case SQLITE.CANTOPEN:
      return failure('STORE_FAILED', ALLOW_WRITING)
    default:
      return failure('STORE_FAILED', remedyFor(error))
  }
}
