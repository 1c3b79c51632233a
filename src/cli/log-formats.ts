import { styleText } from 'node:util'
import type { LogRecord } from '../base/log.js'
import { escapeSeparators } from '../base/text.js'
import type { LogSink } from '../supervisor/logs.js'
import { printable } from './output.js'

/** One line of pino JSON for each record, all on stdout. */
export async function jsonLines(): Promise<LogSink> {
  const { default: pino } = await import('pino')
  const logger = pino({ level: 'debug', hooks: { streamWrite: escapeSeparators } }, process.stdout)
  return ({ level, message, fields }) => logger[level](fields, message)
}

const DECIDED: Record<string, string> = { allow: 'allowed', deny: 'denied', require_approval: 'asked about' }

const seconds = (ms: unknown): string => `${(Number(ms) / 1000).toFixed(1)} s`

/** The records that are data, as sentences. Those that a person has no use for are left out unless `verbose`. */
function sentenceOf({ message, fields }: LogRecord, verbose: boolean): string | undefined {
  switch (message) {
    case 'turn':
      return `turn ${fields.outcome} in ${seconds(fields.durationMs)}${fields.tokens ? `, ${fields.tokens} tokens` : ''}`
    case 'permission':
      return `${DECIDED[String(fields.decision)]} a tool call (${fields.kind ?? 'other'}), by ${fields.reason}`
    case 'agent stderr':
      return verbose ? String(fields.line) : undefined
    case 'metrics':
      return undefined
    default:
      return verbose && fields.stack ? `${message}\n${fields.stack}` : message
  }
}

/** A record in words, with where it comes from. */
export function describeRecord(record: LogRecord, verbose = record.level === 'debug'): string | undefined {
  const sentence = sentenceOf(record, verbose)
  const actor = record.fields.chat ?? record.fields.actor
  return sentence && printable(actor && actor !== 'supervisor' ? `${actor}: ${sentence}` : sentence)
}

/** Lines for a person at a terminal. Warnings and errors go to stderr. */
export const plainLines =
  (verbose: boolean): LogSink =>
  (record) => {
    const sentence = describeRecord(record, verbose)
    if (sentence === undefined) return
    const { level } = record
    const trouble = level === 'warn' || level === 'error'
    const stream = trouble ? process.stderr : process.stdout
    const paint = (style: 'dim' | 'yellow' | 'red', text: string): string =>
      stream.isTTY && stream.hasColors() ? styleText(style, text) : text
    const text = trouble ? paint(level === 'warn' ? 'yellow' : 'red', sentence) : sentence
    stream.write(`${paint('dim', new Date().toTimeString().slice(0, 8))} ${text}\n`)
  }
