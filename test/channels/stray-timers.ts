// Two libraries leave timers running after their work has ended, which would keep a test's process alive.

/** telegraf's HTTP client does when a body is cut short. */
export const isTelegrafTimeout = (ms) => ms === 500_000

/** Baileys does after a socket has ended. */
export const isBaileysTimeout = (ms) => ms >= 20_000

export function unrefTimers(isStray) {
  const { setTimeout: startTimer } = globalThis
  globalThis.setTimeout = (...call) => (isStray(call[1]) ? startTimer(...call).unref() : startTimer(...call))
}
