// How commands reach a running gateway: one line of JSON each way, on a socket that only its user can open.
import type { ErrorData } from '../base/errors.js'

export interface ControlRequest {
  method: string
  args: unknown[]
}

export type ControlResponse = { result: unknown } | { error: ErrorData }

export const RECORD_FILE = 'running.json'

/** What a running gateway leaves in its folder, so that it can be found. One that was killed leaves it behind. */
export interface RunningRecord {
  name: string
  pid: number
  socket: string
  directory: string
  file?: string
}
