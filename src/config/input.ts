import type * as z from 'zod'
import type { messagingSettings } from '../channels/messaging/settings.js'
import type { CHANNEL_TYPES, ChannelType } from '../channels/registry.js'
import type { configSchema } from './schema.js'

type OwnKeys<Type extends ChannelType> = ReturnType<
  Awaited<ReturnType<(typeof CHANNEL_TYPES)[Type]['settings']>>['settings']
>

type SharedKeys<Type extends ChannelType> = 'platform' extends keyof (typeof CHANNEL_TYPES)[Type]
  ? MessagingInput
  : unknown
type MessagingInput = z.input<z.ZodObject<ReturnType<typeof messagingSettings>>>

type ChannelInput =
  | {
      [Type in ChannelType]: { type: Type; id?: string; agent?: string } & SharedKeys<Type> &
        z.input<z.ZodObject<OwnKeys<Type>>>
    }[ChannelType]
  | ({ module: string; type?: string; id?: string; [key: string]: unknown } & MessagingInput)

/** A config as a program writes it. */
export type ConfigInput = Omit<z.input<Awaited<ReturnType<typeof configSchema>>>, 'channels'> & {
  channels: ChannelInput[]
}
