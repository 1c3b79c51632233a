import { fileURLToPath } from 'node:url'
import type { Prompt } from './agent.js'

/** The pictures that models take. */
export const PICTURE_TYPES = /^image\/(png|jpeg|gif|webp)$/

export interface Attachment {
  /** Names the file in words, which every agent reads. */
  mention: { type: 'text'; text: string }
  /** Where its bytes are, if it may also be given whole. */
  inlinePath: string | undefined
}

export function attachmentOf({ url, mediaType, inline, pathOnHost }: Prompt['files'][number]): Attachment {
  const path = url.startsWith('file:') ? fileURLToPath(url) : undefined
  return {
    mention: { type: 'text', text: `[Attached: ${pathOnHost ?? path ?? url} (${mediaType})]` },
    inlinePath: inline ? path : undefined,
  }
}
