import { declaredType } from '../../media/declared-type.js'
import type { IncomingAttachment } from '../messaging/connector.js'

/** Lark serves a user's file only under the message that it came with. */
export interface ResourceRef {
  messageId: string
  key: string
  type: 'image' | 'file'
}

/** The fields of a message's content, or of an element of a post. A video's `image_key` is its cover. */
export interface Resource {
  image_key?: string
  file_key?: string
  file_name?: string
}

export function attachmentOf(kind: IncomingAttachment['kind'], held: Resource, messageId: string): IncomingAttachment {
  const type = kind === 'image' ? 'image' : 'file'
  const key = held[`${type}_key`]
  const ref: ResourceRef | undefined = key ? { messageId, key, type } : undefined
  return { kind, name: held.file_name, mediaType: declaredType(kind), ref }
}
