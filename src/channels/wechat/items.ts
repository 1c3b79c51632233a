import { declaredType } from '../../media/declared-type.js'
import type { IncomingAttachment } from '../messaging/connector.js'
import { ITEM, type Item, type MediaItem } from './wire.js'

export interface MediaRef {
  kind: IncomingAttachment['kind']
  url?: string
  param?: string
  /** In base64. Only an image may have none, and is then not encrypted. */
  key?: string
  size?: number
  md5?: string
}

/** What was typed, or WeChat's transcript of what was said. */
export const wordsOf = (item: Item): string | undefined => item.text_item?.text || item.voice_item?.text || undefined

export function attachmentOf(item: Item): IncomingAttachment | undefined {
  switch (item.type) {
    case ITEM.image:
      return attached('image', item.image_item)
    case ITEM.voice:
      return wordsOf(item) ? undefined : { ...attached('voice', item.voice_item), mediaType: 'audio/silk' }
    case ITEM.file:
      return attached('file', item.file_item)
    case ITEM.video:
      return attached('video', item.video_item)
    default:
      return undefined
  }
}

function attached(kind: IncomingAttachment['kind'], item: MediaItem = {}): IncomingAttachment {
  const { media, aeskey, file_name: name, len, md5 } = item
  const { full_url: url, encrypt_query_param: param, aes_key } = media ?? {}
  const key = aeskey ? Buffer.from(aeskey).toString('base64') : aes_key
  const ref: MediaRef = { kind, url, param, key, size: Number(len) || undefined, md5 }
  const canBeFetched = (url || param) && (key || kind === 'image')
  return { kind, ...(name && { name }), mediaType: declaredType(kind), ...(canBeFetched && { ref }) }
}
