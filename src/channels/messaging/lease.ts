import { createHash } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readStateFile, writePrivateFile } from '../../base/files.js'
import { SECOND } from '../../base/time.js'
import { stateRoot } from '../../os/home.js'
import { isAlive } from '../../os/process-tree.js'

const CHECK_MS = 500
const RENEW_MS = 5 * SECOND
const EXPIRY_MS = 25 * SECOND
/** Of two that claim a free lease at once, the last to write wins. This is how long the other has to overwrite it. */
const SETTLE_MS = 25

interface Holder {
  host: string
  pid: number
  /** Tells two channels of one process apart. */
  claimant: string
  renewedAt: number
}

/** The right to use a platform account. Two pollers would take each other's messages, so gateways take turns. */
export class Lease {
  readonly #path: string
  readonly #self: Omit<Holder, 'renewedAt'>
  #renewedAt = 0

  constructor(account: string, claimant: string) {
    this.#path = join(stateRoot(), 'leases', `${createHash('sha256').update(account).digest('hex').slice(0, 32)}.json`)
    this.#self = { host: hostname(), pid: process.pid, claimant }
  }

  /** Resolves once it is ours. `onWait` is told who has it meanwhile. */
  async acquire(takeover: boolean, signal: AbortSignal, onWait: (holder: string) => void): Promise<void> {
    for (let force = takeover; ; force = false) {
      const holder = await this.#read()
      if (holder && this.#isOurs(holder)) return this.#write()
      if (holder && !force && isLive(holder)) {
        onWait(`process ${holder.pid} on ${holder.host}`)
        await sleep(CHECK_MS, undefined, { signal })
      } else {
        await this.#write()
        await sleep(SETTLE_MS, undefined, { signal })
      }
    }
  }

  /** Renews it until `signal` aborts. Resolves if another process takes it. */
  async untilLost(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(CHECK_MS, undefined, { signal })
      const holder = await this.#read()
      if (holder && !this.#isOurs(holder)) return
      if (!signal.aborted && Date.now() - this.#renewedAt >= RENEW_MS) await this.#write()
    }
  }

  async release(): Promise<void> {
    const holder = await this.#read()
    if (holder && this.#isOurs(holder)) await rm(this.#path, { force: true })
  }

  #isOurs({ host, pid, claimant }: Holder): boolean {
    return host === this.#self.host && pid === this.#self.pid && claimant === this.#self.claimant
  }

  #read(): Promise<Holder | undefined> {
    return readStateFile<Holder>(this.#path).catch(() => undefined)
  }

  #write(): Promise<void> {
    this.#renewedAt = Date.now()
    return writePrivateFile(this.#path, JSON.stringify({ ...this.#self, renewedAt: this.#renewedAt }))
  }
}

const isLive = ({ host, pid, renewedAt }: Holder): boolean =>
  Date.now() - renewedAt < EXPIRY_MS && (host !== hostname() || isAlive(pid))
