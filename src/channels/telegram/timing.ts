export interface Timing {
  /** How long Telegram may hold a poll open. Many proxies close a connection that is idle for a minute. */
  pollSeconds: number
  /** How much longer than that we wait for its answer. */
  pollGraceMs: number
  /** The deadline of any other call. */
  callMs: number
  /** The pause after a failed poll doubles from the first to the longest. */
  firstPauseMs: number
  longestPauseMs: number
  /** How long the transfer of a file may stand still. Without it, a minute. */
  silenceMs?: number
}

export const TIMING: Timing = {
  pollSeconds: 30,
  pollGraceMs: 10_000,
  callMs: 20_000,
  firstPauseMs: 500,
  longestPauseMs: 30_000,
}
