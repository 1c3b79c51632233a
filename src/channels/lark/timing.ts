export interface Timing {
  /** The deadline of a call, and of the socket's handshake. */
  callMs: number
  /** A link is dead when a ping has had no answer for this long. */
  pongMs: number
  /** The pause before connecting again doubles from the first to the longest. */
  firstPauseMs: number
  longestPauseMs: number
  /** How long the transfer of a file may stand still. Without it, a minute. */
  silenceMs?: number
}

export const TIMING: Timing = { callMs: 20_000, pongMs: 15_000, firstPauseMs: 500, longestPauseMs: 30_000 }
