/** The start and the end of a text that may grow without limit. */
export class Clipping {
  readonly #half: number
  #head = ''
  #tail = ''
  #length = 0

  constructor(max: number) {
    this.#half = Math.ceil(max / 2)
  }

  add(text: string): this {
    const room = this.#half - this.#head.length
    this.#head += text.slice(0, room)
    this.#tail = (this.#tail + text.slice(room)).slice(-this.#half)
    this.#length += text.length
    return this
  }

  toString(): string {
    const missing = this.#length - this.#head.length - this.#tail.length
    // APIs refuse half a character.
    return `${this.#head}${missing > 0 ? `\n[${missing} characters left out]\n` : ''}${this.#tail}`.toWellFormed()
  }
}

export const clip = (text: string, max: number): string => new Clipping(max).add(text).toString()
