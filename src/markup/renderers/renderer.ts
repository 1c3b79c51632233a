import type { Piece } from '../document.js'

export interface Renderer {
  /** Prints one message, valid by itself. */
  print(pieces: readonly Piece[]): string
  /** Whether a message is within the platform's limits other than length. */
  accepts?(text: string, pieces: readonly Piece[]): boolean
  /** The form that the length limit applies to, if that is not the text itself. */
  asCounted?(text: string): string
}
