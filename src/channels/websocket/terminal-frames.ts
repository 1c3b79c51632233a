// What passes between the terminal channel and its clients. Both are ours, so output goes as it is.
import type { ChatOutput } from '../../chat/messages.js'

export type TerminalFrame =
  | ChatOutput
  /** All that the client had missed has been sent. */
  | { type: 'ready' }
  | { type: 'accepted'; id: string }
  | { type: 'error'; message: string; replyTo?: string }

/** Starts the id of a message that a key or a button made, and that is therefore no part of the history. */
export const SILENT = 'silent-'
