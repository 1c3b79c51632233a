import { GatewayError, messageOf } from '../base/errors.js'
import { createLog } from '../base/log.js'
import { Redactor } from '../base/redactor.js'
import { platformContext } from '../channels/messaging/platform-context.js'
import type { MessagingSettings } from '../channels/messaging/settings.js'
import { loadPlatform } from '../channels/registry.js'
import type { ChannelConfig } from '../config/config.js'
import { callGateway, runningGateways } from '../control/client.js'
import { channelNamed, configured } from './configured.js'
import { operatorAtLogin } from './operator.js'
import { type CommonOptions, print } from './output.js'

/** Draws the QR code and waits for the scan. */
export async function logIn(channel: ChannelConfig, secrets: string[]): Promise<void> {
  const platform = await loadPlatform(channel)
  if (!platform?.login)
    throw new GatewayError('NO_LOGIN', `Channel "${channel.id}" has no login: its credentials are in the config.`)
  const redactor = new Redactor(secrets)
  const log = createLog('warn', ({ message }) => process.stderr.write(`${redactor.redact(message)}\n`))
  const ingredients = {
    id: channel.id,
    settings: channel as unknown as MessagingSettings,
    log,
    addSecret: (secret: string) => redactor.add(secret),
  }
  try {
    await platform.login(await platformContext(ingredients, new AbortController().signal), operatorAtLogin(channel.id))
  } catch (error) {
    throw new GatewayError('LOGIN_FAILED', redactor.redact(messageOf(error)))
  }
}

export async function login(channelId: string, options: CommonOptions): Promise<void> {
  const config = await configured(options)
  await logIn(channelNamed(config.channels, channelId, 'channel'), config.secrets.values)
  print(`Logged in to ${channelId}.`)
  // Gateways share a channel's login by its id.
  for (const gateway of await runningGateways()) {
    const restarted = await callGateway(gateway, 'restart', [`channel/${channelId}`]).then(
      () => true,
      () => false,
    )
    if (restarted) print(`The gateway "${gateway.name}" has taken the login up.`)
  }
}
