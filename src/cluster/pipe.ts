import { Duplex } from 'node:stream'

/** What one side may have sent that the other has not passed on. */
const WINDOW_BYTES = 1024 * 1024

export type PipeFrame =
  { type: 'data'; base64: string } | { type: 'credit'; bytes: number } | { type: 'eof' } | { type: 'reset' }

/** One of the byte streams that share a link. Each has its own window, so a reader that stalls holds up no other. */
export class Pipe extends Duplex {
  readonly #send: (frame: PipeFrame) => void
  #credit = WINDOW_BYTES
  #owed = 0
  #resumeWriting: (() => void) | undefined

  constructor(send: (frame: PipeFrame) => void) {
    super()
    this.#send = send
  }

  onFrame(frame: PipeFrame): void {
    switch (frame.type) {
      case 'data': {
        const bytes = Buffer.from(frame.base64, 'base64')
        this.#owed += bytes.length
        if (this.push(bytes)) this._read()
        return
      }
      case 'credit': {
        const resume = this.#resumeWriting
        this.#credit += frame.bytes
        this.#resumeWriting = undefined
        return resume?.()
      }
      case 'eof':
        return void this.push(null)
      case 'reset':
        // What came before it is still passed on.
        if (this.readableEnded) this.destroy()
        else this.once('end', () => this.destroy()).push(null)
    }
  }

  override _read(): void {
    if (this.#owed < WINDOW_BYTES / 4) return
    this.#send({ type: 'credit', bytes: this.#owed })
    this.#owed = 0
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#send({ type: 'data', base64: chunk.toString('base64') })
    this.#credit -= chunk.length
    if (this.#credit > 0) done()
    else this.#resumeWriting = done
  }

  override _final(done: () => void): void {
    this.#send({ type: 'eof' })
    done()
  }

  override _destroy(_error: Error | null, done: () => void): void {
    if (!this.writableFinished || !this.readableEnded) this.#send({ type: 'reset' })
    done()
  }
}
