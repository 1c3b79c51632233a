/** A program that is to be kept running for this user. */
export interface Service {
  /** Letters, digits, `_` and `-` only. */
  id: string
  command: string[]
  directory: string
  environment: Record<string, string>
  stopTimeoutSeconds: number
  /** For a manager that keeps no output by itself. */
  errorFile: string
}

export interface ManagerCall {
  args: string[]
  /** It fails when there is nothing to undo. */
  mayFail?: boolean
}

/** What differs between systemd and launchd, as data. */
export interface ServiceManager {
  program: string
  fileOf(id: string): string
  describe(service: Service): string
  /** Once the file is written. */
  toStart(id: string): ManagerCall[]
  /** Before the file is removed. */
  toStop(id: string): ManagerCall[]
  advice: string
}
