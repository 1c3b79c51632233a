// A gateway's log on disk, in the lines that `supervise` prints.
import { appendFileSync, existsSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf } from '../base/errors.js'
import { LOG_LEVELS, type LogLevel, type LogRecord } from '../base/log.js'
import { gatewayFolder } from '../os/home.js'
import type { LogSink } from '../supervisor/logs.js'

export const MAX_LOG_BYTES = 10 * 2 ** 20
const OLD_FILES = 4
const PINO_LEVELS: Record<LogLevel, number> = { debug: 20, info: 30, warn: 40, error: 50 }

export const logFileOf = (name: string): string => join(gatewayFolder(name), 'logs', 'gateway.log')

/** The current file, and then ever older ones. */
export const generationsOf = (path: string): string[] =>
  Array.from({ length: OLD_FILES + 1 }, (_, age) => (age ? `${path}.${age}` : path))

/**
 * Passes each record to `sink`, and adds it to the file. No handle is kept and nothing is buffered, so a crash loses
 * nothing, and the file may be deleted at any time. A file that cannot be written never stops the gateway.
 */
export function withLogFile(path: string, sink: LogSink): LogSink {
  let failing = false
  return (record) => {
    sink(record)
    const { level, message, fields } = record
    const line = JSON.stringify({ level: PINO_LEVELS[level], time: Date.now(), ...fields, msg: message })
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size
      if (size === undefined) mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      else if (size >= MAX_LOG_BYTES) rotate(path)
      // A write that failed may have left half a line.
      appendFileSync(path, `${failing ? '\n' : ''}${line}\n`, { mode: 0o600 })
      failing = false
    } catch (error) {
      if (!failing) sink({ level: 'warn', message: `Cannot write the log ${path}: ${messageOf(error)}.`, fields: {} })
      failing = true
    }
  }
}

function rotate(path: string): void {
  const [oldest, ...newer] = generationsOf(path).reverse()
  let vacant = oldest as string
  for (const file of newer) {
    if (existsSync(file)) renameSync(file, vacant)
    vacant = file
  }
}

/** `undefined` for a line that was cut short. */
export function parseLogLine(line: string): (LogRecord & { time: number }) | undefined {
  try {
    const { level, time, msg, ...fields } = JSON.parse(line)
    const name = LOG_LEVELS.find((known) => PINO_LEVELS[known] === level)
    return name && { level: name, time, message: msg, fields }
  } catch {
    return undefined
  }
}
