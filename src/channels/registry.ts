import type { StartChannel } from './contract.js'

/** Every type of channel. Both halves load on demand: the settings where the config is read, the rest in its thread. */
export const CHANNEL_TYPES = {
  http: { settings: () => import('./http/settings.js'), channel: () => import('./http/channel.js') },
  websocket: { settings: () => import('./websocket/settings.js'), channel: () => import('./websocket/channel.js') },
}

export type ChannelType = keyof typeof CHANNEL_TYPES

export async function loadChannel(type: string): Promise<StartChannel<never>> {
  return (await CHANNEL_TYPES[type as ChannelType].channel()).default
}
