import { setTimeout as sleep } from 'node:timers/promises'
import type { OverallPace } from './overall-pace.js'

/** When a chat may next be called. Chats that share a rate limit share one. */
export class PaceClock {
  readonly #overall: OverallPace
  readonly #saveWait: (until: number) => void
  #sentAt = 0
  #blockedUntil = 0
  #framedAt = 0
  #sendLine: Promise<void> = Promise.resolve()
  #frameLine: Promise<void> = Promise.resolve()

  constructor(overall: OverallPace, saveWait: (until: number) => void) {
    this.#overall = overall
    this.#saveWait = saveWait
  }

  get isBlocked(): boolean {
    return Date.now() < this.#blockedUntil
  }

  /** A shorter wait never takes the place of a longer one. */
  blockUntil(time: number): void {
    this.#blockedUntil = Math.max(this.#blockedUntil, time)
  }

  /** For a wait that the platform has asked for, which a restart must keep too. */
  obey(waitMs: number): void {
    this.blockUntil(Date.now() + waitMs)
    this.#saveWait(this.#blockedUntil)
  }

  noteSend(): void {
    this.#sentAt = Date.now()
  }

  /** Sends go in the order of asking, so that no topic starves another. */
  untilSend(gapMs: number): Promise<void> {
    this.#sendLine = this.#sendLine.then(() => this.#untilFree(gapMs))
    return this.#sendLine
  }

  /** A wait may be asked for while we stand in line with other chats, and then we line up again. */
  async #untilFree(gapMs: number): Promise<void> {
    const waitMs = (): number => Math.max(this.#sentAt + gapMs, this.#blockedUntil) - Date.now()
    do {
      while (waitMs() > 0) await sleep(waitMs())
      this.noteSend()
      await this.#overall.take()
    } while (this.isBlocked)
  }

  /** Live messages get their frames in the order of asking, so that none starves another. */
  untilFrame(gapMs: number, isWanted: () => boolean): Promise<void> {
    this.#frameLine = this.#frameLine.then(async () => {
      if (!isWanted()) return
      const waitMs = Math.min(gapMs, this.#framedAt + gapMs - Date.now())
      if (waitMs > 0) await sleep(waitMs)
      await this.#overall.takeSpare(isWanted)
      this.#framedAt = Date.now()
    })
    return this.#frameLine
  }
}
