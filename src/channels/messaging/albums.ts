import { MINUTE, SECOND } from '../../base/time.js'
import type { IncomingMessage } from './connector.js'

/** The most time between two files of an album, by the platform's stamps. */
const GAP_MS = 3 * SECOND

const keyOf = ({ chat, sender }: IncomingMessage): string => `${chat} ${sender.id}`

/** An album comes as one message for each file, and in a group only the one with the caption mentions us. */
export class Albums {
  /** Each sender's latest file that was meant for us. */
  readonly #latest = new Map<string, { sentAt: number; expiry: NodeJS.Timeout }>()

  /** Those of a batch that belong to an album meant for us. The caption may be on any of its files. */
  partsIn(batch: IncomingMessage[]): Set<IncomingMessage> {
    const files = batch.filter(({ group, attachments }) => group && attachments?.length)
    const parts = new Set<IncomingMessage>()
    for (const file of [...files, ...files.toReversed()]) {
      if (!file.group?.addressed && !this.#follows(file)) continue
      parts.add(file)
      this.#note(file)
    }
    // The next batch goes on from the last of them.
    for (const file of files) if (parts.has(file)) this.#note(file)
    return parts
  }

  #follows(file: IncomingMessage): boolean {
    const latest = this.#latest.get(keyOf(file))
    return !file.text.trim() && latest !== undefined && Math.abs(file.sentAt - latest.sentAt) <= GAP_MS
  }

  #note(file: IncomingMessage): void {
    const key = keyOf(file)
    clearTimeout(this.#latest.get(key)?.expiry)
    this.#latest.set(key, { sentAt: file.sentAt, expiry: setTimeout(() => this.#latest.delete(key), MINUTE).unref() })
  }
}
