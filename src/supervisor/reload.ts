// Takes up a changed config while running, and restarts only what was started with settings that differ.
import { isDeepStrictEqual } from 'node:util'
import { GatewayError, messageOf } from '../base/errors.js'
import type { Config } from '../config/config.js'
import type { ChannelChanges } from './channel-set.js'
import type { Gateway } from './gateway.js'

export interface Reloaded {
  /** The keys that differ, such as `policy` or `gateway.logLevel`. */
  changed: string[]
  channels: ChannelChanges
  /** Whether the conversations restart, each once its running turn is over. */
  conversations: boolean
  /** All of that, for a person. */
  summary: string
}

export async function reload(gateway: Gateway, read: () => Promise<Config>): Promise<Reloaded> {
  const before = gateway.services.config
  try {
    const next = await read()
    if (next.gateway.name !== before.gateway.name)
      throw new GatewayError('CONFIG_INVALID', 'gateway.name cannot change while the gateway runs. Stop and start it.')
    if (!isDeepStrictEqual(next.cluster, before.cluster))
      throw new GatewayError('CONFIG_INVALID', '"cluster" cannot change while the gateway runs. Stop and start it.')
    const channels = await gateway.adopt(next).catch(async (error) => {
      await gateway.adopt(before).finally(() => gateway.conversations.renew())
      throw error
    })
    const changes = { changed: keysThatDiffer(before, next), channels, conversations: gateway.conversations.renew() }
    const summary = summaryOf(changes)
    gateway.log.info(summary, changes)
    return { ...changes, summary }
  } catch (error) {
    const code = error instanceof GatewayError ? error.code : 'RELOAD_FAILED'
    const why = gateway.services.secrets.redactor.redact(messageOf(error))
    const message = `The config was not reloaded, and the old one keeps running. ${why}`
    gateway.log.error(message, { code })
    throw new GatewayError(code, message)
  }
}

function byKey({ gateway, agents, defaultAgent, origin, secrets, closedPaths, ...sections }: Config) {
  const own = Object.entries(gateway).map(([key, value]) => [`gateway.${key}`, value] as const)
  return new Map<string, unknown>([...own, ['protocol', { agents, defaultAgent }], ...Object.entries(sections)])
}

function keysThatDiffer(before: Config, after: Config): string[] {
  const [old, fresh] = [byKey(before), byKey(after)]
  return [...new Set([...old.keys(), ...fresh.keys()])].filter(
    (key) => !isDeepStrictEqual(old.get(key), fresh.get(key)),
  )
}

function summaryOf({ changed, channels, conversations }: Omit<Reloaded, 'summary'>): string {
  const lists = Object.entries({
    Changed: changed,
    Added: channels.added,
    Removed: channels.removed,
    Restarted: channels.restarted,
  })
  return [
    'Reloaded the config.',
    ...(changed.length === 0 ? ['Nothing has changed.'] : []),
    ...lists.flatMap(([what, names]) => (names.length > 0 ? `${what}: ${names.join(', ')}.` : [])),
    ...(conversations ? ['Each conversation restarts once its running turn is over.'] : []),
  ].join(' ')
}
