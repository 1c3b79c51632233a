// Preloaded with --import, this writes the specifier of every import in every thread to the file IMPORT_LOG.
import { appendFileSync } from 'node:fs'
import { register } from 'node:module'

if (!import.meta.url.endsWith('?hooks')) register(`${import.meta.url}?hooks`)

export function resolve(specifier, context, next) {
  appendFileSync(process.env.IMPORT_LOG, `${specifier}\n`)
  return next(specifier, context)
}
