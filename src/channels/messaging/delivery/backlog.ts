import type { Send, SendState } from '../../../store/ledger.js'

/** A send that has been refused this often while others went through is given up. */
const MAX_STRIKES = 3
/** Parked batches that are tried while nothing shows that the chat takes any. */
const PROBES = 3

/** One chat's unsent sends, and which of them is to go next. */
export class Backlog {
  /** In order, parked ones included. */
  #sends: Send[]
  /** Parked, and not overtaken by a send that went through since; with whether the platform refused it. */
  readonly #failedLately = new Map<Send, boolean>()
  /** Parked batches that are tried again as soon as a send goes through. */
  readonly #behindProbes = new Set<string>()

  constructor(unsent: Send[]) {
    this.#sends = unsent
  }

  get all(): readonly Send[] {
    return this.#sends
  }

  get next(): Send | undefined {
    return this.#sends.find(({ state }) => state === 'pending')
  }

  batch(id: string): Send[] {
    return this.#sends.filter(({ batch }) => batch === id)
  }

  add(sends: Send[]): void {
    this.#sends.push(...sends)
    // If the platform is back, what was parked goes first.
    if (sends.some(({ kind }) => kind === 'answer')) this.unpark([...this.#failedLately.keys()])
  }

  setState(sends: Send[], state: SendState): void {
    for (const send of sends) send.state = state
    this.#sends = this.#sends.filter((send) => send.state === 'pending' || send.state === 'parked')
  }

  /** Returns the sends that are parked with it. */
  park(send: Send, refused: boolean): Send[] {
    const batch = this.batch(send.batch)
    send.parkings = (send.parkings ?? 0) + 1
    this.#failedLately.set(send, refused)
    this.setState(batch, 'parked')
    return batch
  }

  unpark(sends: Send[] = this.#sends): void {
    const batches = [...new Set(sends.filter(({ state }) => state === 'parked').map(({ batch }) => batch))]
    for (const batch of batches) this.#behindProbes.add(batch)
    this.#release(new Set(batches.slice(0, PROBES)))
  }

  /**
   * A success shows that the platform works, so what it refused is at fault itself. The rest of its reply goes on
   * without it; not so of a question, which nobody may answer who has seen only a part. Returns those at fault.
   */
  noteSuccess(): Send[] {
    this.#release(this.#behindProbes)
    const atFault = [...this.#failedLately]
      .filter(([{ state, kind }, refused]) => refused && state === 'parked' && kind !== 'question')
      .map(([send]) => send)
    this.#failedLately.clear()
    this.#release(new Set(atFault.map(({ batch }) => batch)))
    for (const send of atFault) {
      send.strikes = (send.strikes ?? 0) + 1
      this.setState([send], send.strikes < MAX_STRIKES ? 'parked' : 'undeliverable')
    }
    return atFault
  }

  #release(batches: Set<string>): void {
    for (const send of this.#sends) if (batches.has(send.batch)) send.state = 'pending'
    for (const batch of batches) this.#behindProbes.delete(batch)
  }
}
