import type { IncomingAttachment } from '../messaging/connector.js'
import { ITEM, type Item } from './wire.js'

/** What was typed, or WeChat's transcript of what was said. */
export const wordsOf = (item: Item): string | undefined => item.text_item?.text || item.voice_item?.text || undefined

export function attachmentOf(item: Item): IncomingAttachment | undefined {
  switch (item.type) {
    case ITEM.image:
      return { kind: 'image' }
    case ITEM.voice:
      return wordsOf(item) ? undefined : { kind: 'voice' }
    case ITEM.file:
      return { kind: 'file', name: item.file_item?.file_name }
    case ITEM.video:
      return { kind: 'video' }
    default:
      return undefined
  }
}
