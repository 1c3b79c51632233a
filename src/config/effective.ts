import { MASK, Redactor } from '../base/redactor.js'
import { checkConfig, loadConfig } from './config.js'
import type { ConfigSource } from './source.js'
import { expandVariables, looksSecret } from './variables.js'

/** The config as the gateway reads it: defaults filled in, variables expanded, and secrets masked. */
export async function effectiveConfig(source: ConfigSource, directory: string): Promise<unknown> {
  const { checked } = await checkConfig(source)
  const { gateway, channels, secrets } = await loadConfig(source, directory, { partial: true })
  const variables = [...expandVariables(source.value, process.env).origins.values()].flat()
  const redactor = new Redactor([
    ...secrets.values,
    ...variables.filter(looksSecret).map((name) => process.env[name] ?? ''),
  ])

  /** `label` is the value's key, or in a command line the flag before it. */
  function masked(value: unknown, label: string): unknown {
    // "No limit" is written as 0.
    if (value === Number.POSITIVE_INFINITY) return 0
    if (Array.isArray(value))
      return value.map((item, index) => masked(item, /^-[\w-]+$/.exec(String(value[index - 1]))?.[0] ?? ''))
    if (typeof value === 'object' && value !== null)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item, key)]))
    if (typeof value !== 'string' || value === '') return value
    if (looksSecret(label)) return MASK
    return redactor
      .redact(value)
      .replace(/(:\/\/[^/:@]*:)[^/@]+@/, `$1${MASK}@`)
      .replace(/([\w-]+)=[^&\s]+/g, (pair, name: string) => (looksSecret(name) ? `${name}=${MASK}` : pair))
  }
  return masked({ ...checked, gateway, channels }, '')
}
