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
  /** Names who is taking the account over. That one waits for the holder to let go, so the two never work at once. */
  readonly #requestPath: string
  readonly #self: Omit<Holder, 'renewedAt'>
  #renewedAt = 0

  constructor(account: string, claimant: string) {
    this.#path = join(stateRoot(), 'leases', `${createHash('sha256').update(account).digest('hex').slice(0, 32)}.json`)
    this.#requestPath = `${this.#path}.takeover`
    this.#self = { host: hostname(), pid: process.pid, claimant }
  }

  /** Resolves once it is ours. `onWait` is told who has it meanwhile. */
  async acquire(takeover: boolean, signal: AbortSignal, onWait: (holder: string) => void): Promise<void> {
    try {
      for (;;) {
        const successor = await this.#rivalIn(this.#requestPath)
        // An earlier thread of ours may have ended without letting go.
        if (successor) await this.release()
        const rival = successor ?? (await this.#rivalIn(this.#path))
        if (rival) {
          if (takeover && !successor) await this.#sign(this.#requestPath)
          else onWait(`process ${rival.pid} on ${rival.host}`)
          await sleep(CHECK_MS, undefined, { signal })
        } else {
          await this.#renew()
          await sleep(SETTLE_MS, undefined, { signal })
          if (!(await this.#rivalIn(this.#path))) return
        }
      }
    } finally {
      await this.#withdraw(this.#requestPath)
    }
  }

  /** Renews it until `signal` aborts. Resolves if another process takes it, or asks for it. */
  async untilLost(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(CHECK_MS, undefined, { signal })
      if ((await this.#rivalIn(this.#requestPath)) || (await this.#rivalIn(this.#path))) return
      if (!signal.aborted && Date.now() - this.#renewedAt >= RENEW_MS) await this.#renew()
    }
  }

  release(): Promise<void> {
    return this.#withdraw(this.#path)
  }

  async #withdraw(path: string): Promise<void> {
    const holder = await read(path)
    if (holder && this.#isOurs(holder)) await rm(path, { force: true })
  }

  async #rivalIn(path: string): Promise<Holder | undefined> {
    const holder = await read(path)
    return holder && !this.#isOurs(holder) && isLive(holder) ? holder : undefined
  }

  #isOurs({ host, pid, claimant }: Holder): boolean {
    return host === this.#self.host && pid === this.#self.pid && claimant === this.#self.claimant
  }

  #renew(): Promise<void> {
    this.#renewedAt = Date.now()
    return this.#sign(this.#path)
  }

  #sign(path: string): Promise<void> {
    return writePrivateFile(path, JSON.stringify({ ...this.#self, renewedAt: Date.now() }))
  }
}

const read = (path: string): Promise<Holder | undefined> => readStateFile<Holder>(path).catch(() => undefined)

const isLive = ({ host, pid, renewedAt }: Holder): boolean =>
  Date.now() - renewedAt < EXPIRY_MS && (host !== hostname() || isAlive(pid))
