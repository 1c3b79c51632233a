import { MASK, type Redactor } from '../base/redactor.js'
import { looksSecret } from './variables.js'

/** A config, or a part of one, fit to be shown. `label` is the value's key, or in a command line the flag before it. */
export function masked(value: unknown, redactor: Redactor, label = ''): unknown {
  // "No limit" is written as 0.
  if (value === Number.POSITIVE_INFINITY) return 0
  if (Array.isArray(value))
    return value.map((item, index) => masked(item, redactor, /^-[\w-]+$/.exec(String(value[index - 1]))?.[0]))
  if (typeof value === 'object' && value !== null)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item, redactor, key)]))
  if (typeof value !== 'string' || /^(\$\{\w+\})?$/.test(value)) return value
  if (looksSecret(label)) return MASK
  return redactor
    .redact(value)
    .replace(/(:\/\/[^/:@]*:)[^/@]+@/, `$1${MASK}@`)
    .replace(/([\w-]+)=[^&\s]+/g, (pair, name: string) => (looksSecret(name) ? `${name}=${MASK}` : pair))
}
