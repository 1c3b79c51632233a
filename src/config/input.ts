import type * as z from 'zod'
import type { CHANNEL_TYPES, ChannelType } from '../channels/registry.js'
import type { configSchema } from './schema.js'

type OwnKeys<Type extends ChannelType> = ReturnType<
  Awaited<ReturnType<(typeof CHANNEL_TYPES)[Type]['settings']>>['settings']
>

type ChannelInput = {
  [Type in ChannelType]: { type: Type; id?: string } & z.input<z.ZodObject<OwnKeys<Type>>>
}[ChannelType]

/** A config as a program writes it. */
export type ConfigInput = Omit<z.input<Awaited<ReturnType<typeof configSchema>>>, 'channels'> & {
  channels: ChannelInput[]
}
