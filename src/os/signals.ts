/** A signal that is passed on by npx comes twice at once; only a later one is a person who will not wait. */
const IMPATIENCE_MS = 500

/**
 * Resolves when the process is asked to stop. A hang-up asks that too, unless there is `onHangUp`; on Windows it always
 * does, since there it means that the console is being closed.
 */
export function stopSignal(onHangUp?: () => void): Promise<void> {
  const onWindows = process.platform === 'win32'
  let firstAt: number | undefined
  return new Promise((resolve) => {
    function onStop(): void {
      firstAt ??= Date.now()
      if (Date.now() - firstAt > IMPATIENCE_MS) process.exit(1)
      resolve()
    }
    for (const signal of ['SIGINT', 'SIGTERM', ...(onWindows ? ['SIGBREAK'] : [])]) process.on(signal, onStop)
    process.on('SIGHUP', onHangUp && !onWindows ? onHangUp : onStop)
  })
}
