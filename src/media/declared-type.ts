import { statedType, UNKNOWN_TYPE } from './media-type.js'

const USUAL = { image: 'image/jpeg', voice: 'audio/ogg', video: 'video/mp4', file: UNKNOWN_TYPE }

/** The type of a file that is not here yet: by the sender's word, else the usual one of its kind. */
export const declaredType = (kind: keyof typeof USUAL, declared?: string | null): string =>
  statedType(declared ?? undefined) ?? USUAL[kind]
