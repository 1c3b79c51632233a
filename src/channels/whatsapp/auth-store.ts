// The keys of one linked device, a file each. The library's own store overwrites files in place, and takes one that it
// cannot read for a new identity.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import {
  type AuthenticationCreds,
  type AuthenticationState,
  BufferJSON,
  proto,
  type SignalDataSet,
  type SignalDataTypeMap,
  type SignalKeyStore,
} from '@whiskeysockets/baileys'
import { messageOf } from '../../base/errors.js'
import { readStateFile, writePrivateFile } from '../../base/files.js'
import { needsOperator } from './failures.js'

export const CREDS_FILE = 'creds.json'
const FILES_AT_ONCE = 32

const fileOf = (type: string, id: string): string => `${type}-${id}.json`.replaceAll('/', '__').replaceAll(':', '-')

/** A missing file is `undefined`; a damaged one needs the operator. */
export async function readAuthFile<T>(path: string): Promise<T | undefined> {
  const stored = await readStateFile(path).catch((error: unknown) => {
    throw needsOperator(messageOf(error))
  })
  return stored === undefined ? undefined : JSON.parse(JSON.stringify(stored), BufferJSON.reviver)
}

export const writeAuthFile = (path: string, value: unknown): Promise<void> =>
  writePrivateFile(path, JSON.stringify(value, BufferJSON.replacer))

/** A first login brings some 800 keys: too many to open at once, or to flush one by one. */
export async function inBatches<T>(items: T[], act: (item: T) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += FILES_AT_ONCE) {
    await Promise.all(items.slice(start, start + FILES_AT_ONCE).map(act))
  }
}

export class AuthStore implements AuthenticationState {
  readonly creds: AuthenticationCreds
  readonly keys: SignalKeyStore = {
    get: (type, ids) => this.#inTurn(() => this.#read(type, ids)),
    set: (data) => this.#inTurn(() => this.#write(data)),
  }
  readonly #folder: string
  readonly #fault = new AbortController()
  /** Aborts with the first failure to read or write. The library swallows those, and would go on with wrong keys. */
  readonly broken: AbortSignal = this.#fault.signal
  #queue: Promise<unknown> = Promise.resolve()
  #closed = false

  constructor(folder: string, creds: AuthenticationCreds) {
    this.#folder = folder
    this.creds = creds
  }

  /** A failure shows in `broken`. */
  saveCreds(): void {
    this.#inTurn(() => writeAuthFile(join(this.#folder, CREDS_FILE), this.creds)).catch(() => {})
  }

  /** Finishes what was begun and takes no more, since the next holder of the account may be another process. */
  async close(): Promise<void> {
    this.#closed = true
    await this.#queue
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed) return Promise.reject(new Error('The WhatsApp login is closed.'))
    const done = this.#queue.then(work)
    this.#queue = done.catch((error: unknown) => this.#fault.abort(error))
    return done
  }

  async #read<Type extends keyof SignalDataTypeMap>(
    type: Type,
    ids: string[],
  ): Promise<Record<string, SignalDataTypeMap[Type]>> {
    const found: Record<string, unknown> = {}
    await inBatches(ids, async (id) => {
      const value = await readAuthFile<object>(join(this.#folder, fileOf(type, id)))
      if (value) found[id] = type === 'app-state-sync-key' ? proto.Message.AppStateSyncKeyData.fromObject(value) : value
    })
    return found as Record<string, SignalDataTypeMap[Type]>
  }

  /** Deletions come last, so that a crash never costs a pre-key without leaving the session that was made from it. */
  async #write(data: SignalDataSet): Promise<void> {
    const changes = Object.entries(data).flatMap(([type, values]) =>
      Object.entries(values).map(([id, value]) => ({ path: join(this.#folder, fileOf(type, id)), value })),
    )
    const writes = changes.filter(({ value }) => value)
    const deletions = changes.filter(({ value }) => !value)
    await inBatches(writes, ({ path, value }) => writeAuthFile(path, value))
    await inBatches(deletions, ({ path }) => rm(path, { force: true }))
  }
}
