import type { Readable } from 'node:stream'
import { stripVTControlCharacters } from 'node:util'
import type { Log } from '../base/log.js'
import type { Redactor } from '../base/redactor.js'
import { shorten } from '../base/text.js'

const MAX_LINE_LENGTH = 4000
const MAX_LINES_PER_SECOND = 200
const LAST_LINES = 6

/** Logs what an agent prints, within bounds, and keeps its last words for when it dies. */
export class AgentStderr {
  readonly #log: Log
  readonly #redactor: Redactor
  #last: string[] = []
  #unfinished = ''
  #second = 0
  #linesThisSecond = 0

  constructor(stream: Readable, log: Log, redactor: Redactor) {
    this.#log = log
    this.#redactor = redactor
    stream.setEncoding('utf8').on('data', (data: string) => {
      const lines = (this.#unfinished + data).split('\n')
      this.#unfinished = lines.pop()?.slice(0, 2 * MAX_LINE_LENGTH) ?? ''
      for (const line of lines) this.#onLine(line)
    })
    stream.on('end', () => this.#onLine(this.#unfinished))
  }

  get lastWords(): string {
    return this.#last.map((line) => shorten(line, 300)).join('\n')
  }

  #onLine(raw: string): void {
    const second = Math.floor(Date.now() / 1000)
    this.#linesThisSecond = second === this.#second ? this.#linesThisSecond + 1 : 1
    this.#second = second
    // Masked before it is cut, or half a secret could stay.
    const line = shorten(this.#redactor.redact(stripVTControlCharacters(raw)).trimEnd(), MAX_LINE_LENGTH)
    if (!line) return
    if (!/^\s+at /.test(line)) this.#last = [...this.#last.slice(1 - LAST_LINES), line]
    if (this.#linesThisSecond <= MAX_LINES_PER_SECOND) this.#log.info('agent stderr', { line })
  }
}
