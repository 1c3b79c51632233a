import { codeOf, GatewayError, messageOf } from '../base/errors.js'
import { createLog } from '../base/log.js'
import { Redactor } from '../base/redactor.js'
import type { Platform, PlatformContext } from '../channels/messaging/connector.js'
import { forSupervisor } from '../channels/messaging/failures.js'
import { platformContext } from '../channels/messaging/platform-context.js'
import type { MessagingSettings } from '../channels/messaging/settings.js'
import { loadPlatform } from '../channels/registry.js'
import type { ChannelConfig } from '../config/config.js'

/** Uses a channel's platform, if it has one, outside a gateway. Whatever fails is a `GatewayError` without secrets. */
export async function withPlatform<Result>(
  channel: ChannelConfig,
  secrets: string[],
  use: (platform: Platform<never> | undefined, context: PlatformContext<never>) => Promise<Result>,
): Promise<Result> {
  const redactor = new Redactor(secrets)
  const ingredients = {
    id: channel.id,
    settings: channel as unknown as MessagingSettings,
    log: createLog('warn', ({ message }) => process.stderr.write(`${redactor.redact(message)}\n`)),
    addSecret: (secret: string) => redactor.add(secret),
  }
  try {
    return await use(await loadPlatform(channel), await platformContext(ingredients, new AbortController().signal))
  } catch (error) {
    throw new GatewayError(String(codeOf(forSupervisor(error)) ?? 'PLATFORM_FAILED'), redactor.redact(messageOf(error)))
  }
}
