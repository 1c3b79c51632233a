/** A signal that is passed on by npx comes twice at once; only a later one is a person who will not wait. */
const IMPATIENCE_MS = 500

export function firstSignal(): Promise<void> {
  let firstAt: number | undefined
  return new Promise((resolve) => {
    function onSignal(): void {
      firstAt ??= Date.now()
      if (Date.now() - firstAt > IMPATIENCE_MS) process.exit(1)
      resolve()
    }
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onSignal)
  })
}
