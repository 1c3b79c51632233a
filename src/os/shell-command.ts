import which from 'which'
import { hasPosixShell } from './shell.js'

/**
 * Runs "$0" -c "$1" beside a watcher that kills the whole process group once standard input closes. That happens
 * however the gateway or its thread ends, even when nobody is left to send a signal.
 */
const TETHERED = `exec 3<&0
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
"$0" -c "$1" </dev/null 2>&1 3<&-
status=$?
kill $!; wait $! 2>/dev/null
exit $status`

export function inShell(command: string): { command: string; args: string[]; shell?: boolean } {
  if (!hasPosixShell()) return { command: `(${command}) <NUL 2>&1`, args: [], shell: true }
  return { command: '/bin/sh', args: ['-c', TETHERED, which.sync('bash', { nothrow: true }) ?? '/bin/sh', command] }
}
