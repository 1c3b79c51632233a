import type { Log } from '../../base/log.js'
import { accountFolder } from '../../os/home.js'
import type { PlatformContext } from './connector.js'
import { proxyAgents } from './proxy.js'
import type { MessagingSettings } from './settings.js'

interface Ingredients {
  id: string
  settings: MessagingSettings
  log: Log
  addSecret(secret: string): void
}

/** What a platform is given, in a channel's thread or on the command line. Only the platform knows its settings' type. */
export async function platformContext(
  { id, settings, log, addSecret }: Ingredients,
  signal: AbortSignal,
): Promise<PlatformContext<never>> {
  const agentFor = await proxyAgents(settings.proxy)
  return { channelId: id, settings: settings as never, directory: accountFolder(id), log, signal, agentFor, addSecret }
}
