export interface Timing {
  /** The deadline of a send, up to the server's acknowledgement. */
  sendMs: number
  /** The time between pings. The library gives a link up that has been silent for 5 s longer. */
  pingMs: number
  /** How long each QR code is shown. Without it, the first lasts 60 s and later ones 20 s. */
  qrMs?: number
  /** How long the transfer of a file may stand still. Without it, a minute. */
  silenceMs?: number
}

export const TIMING: Timing = { sendMs: 30_000, pingMs: 30_000 }

/** How long later messages wait while the phone is asked for one that only it got. */
export const ASK_PHONE_MS = 10_000
