import { pathToFileURL } from 'node:url'
import type * as z from 'zod'
import { GatewayError, messageOf } from '../base/errors.js'
import { TERMINAL } from '../chat/messages.js'
import type { Fields } from '../config/fields.js'
import type { StartChannel } from './contract.js'
import type { Connector, Platform } from './messaging/connector.js'

const LARK = { settings: () => import('./lark/settings.js'), platform: () => import('./lark/connector.js') }

/**
 * Every type of channel: one that is written whole, or a platform under the shared messaging layer.
 * All of it loads on demand: the settings where the config is read, the rest in the channel's thread.
 */
export const CHANNEL_TYPES = {
  http: { settings: () => import('./http/settings.js'), channel: () => import('./http/channel.js') },
  websocket: { settings: () => import('./websocket/settings.js'), channel: () => import('./websocket/channel.js') },
  wechat: { settings: () => import('./wechat/settings.js'), platform: () => import('./wechat/connector.js') },
  telegram: { settings: () => import('./telegram/settings.js'), platform: () => import('./telegram/connector.js') },
  lark: LARK,
  feishu: LARK,
  whatsapp: {
    settings: () => import('./whatsapp/settings.js'),
    userIds: () => import('./whatsapp/user-ids.js'),
    platform: () => import('./whatsapp/connector.js'),
  },
}

export type ChannelType = keyof typeof CHANNEL_TYPES

export interface ChannelIdentity {
  type: string
  module?: string
}

/** What can run: those, and the one that the gateway starts by itself and no config names. */
const BUILT_IN = { ...CHANNEL_TYPES, [TERMINAL]: { channel: () => import('./websocket/terminal.js') } }

const entryOf = ({ type, module }: ChannelIdentity) =>
  module ? { platform: () => loadForeign(module) } : BUILT_IN[type as keyof typeof BUILT_IN]

export const isMessaging = (identity: ChannelIdentity): boolean => 'platform' in entryOf(identity)

export async function settingsOf(type: ChannelType, fields: Fields): Promise<z.ZodRawShape> {
  const shared = isMessaging({ type }) ? (await import('./messaging/settings.js')).messagingSettings() : {}
  return { ...shared, ...(await CHANNEL_TYPES[type].settings()).settings(fields) }
}

export async function loadPlatform(identity: ChannelIdentity): Promise<Platform<never> | undefined> {
  const entry = entryOf(identity)
  return 'platform' in entry ? (await entry.platform()).default : undefined
}

/** How its connector reads typed user ids, for those who must not load the platform's library. */
export async function userIdsOf(identity: ChannelIdentity): Promise<Pick<Connector, 'normalizeUserId'>> {
  const entry = entryOf(identity)
  return 'userIds' in entry ? entry.userIds() : {}
}

/** `onLoaded` is called once all of the channel's code is there, which for a platform is after its start. */
export async function loadChannel(identity: ChannelIdentity, onLoaded: () => void): Promise<StartChannel<never>> {
  const entry = entryOf(identity)
  if ('channel' in entry) return (await entry.channel().finally(onLoaded)).default
  const { startMessagingChannel } = await import('./messaging/channel.js')
  // A platform's library can take a second to load, which the gateway's start need not wait for.
  return (context) =>
    startMessagingChannel(loadPlatform(identity).finally(onLoaded) as Promise<Platform<never>>, context)
}

async function loadForeign(file: string): Promise<{ default: Platform<never> }> {
  try {
    const { default: platform } = await import(pathToFileURL(file).href)
    if (typeof platform?.open !== 'function') throw new Error('its default export has no open()')
    return { default: platform }
  } catch (error) {
    throw new GatewayError('NEEDS_OPERATOR', `The connector ${file} cannot be loaded: ${messageOf(error)}`)
  }
}
