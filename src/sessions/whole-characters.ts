import { endsInHalfCharacter } from '../base/text.js'

/** Passes on a stream of text in pieces that never hold half a character. */
export class WholeCharacters {
  #half = ''

  take(piece: string): string {
    const text = this.#half + piece
    const cut = endsInHalfCharacter(text)
    this.#half = cut ? text.slice(-1) : ''
    return (cut ? text.slice(0, -1) : text).toWellFormed()
  }
}
