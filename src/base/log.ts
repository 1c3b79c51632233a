export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const
export type LogLevel = (typeof LOG_LEVELS)[number]

export type LogFields = Record<string, unknown>

export interface LogRecord {
  level: LogLevel
  message: string
  fields: LogFields
}

/** Fields are plain data. Message text of users and agents is logged at `debug` only. */
export type Log = Record<LogLevel, (message: string, fields?: LogFields) => void>

/** A log that hands its records to `write`. In a worker that is the main thread, whose lines outlive a crash. */
export function createLog(threshold: LogLevel, write: (record: LogRecord) => void, always: LogFields = {}): Log {
  const at = (level: LogLevel): Log[LogLevel] =>
    LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)
      ? () => {}
      : (message, fields) => write({ level, message, fields: { ...always, ...fields } })
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') }
}
