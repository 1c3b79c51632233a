// The JSON of the iLink Bot API, as far as we read it. Tencent promises no field, so all are optional.
import { isSafeNumber, parse } from 'lossless-json'

/** A uint64, which arrives as a number or a string. */
export type WireId = string | number

export const BOT_MESSAGE = 2
export const FINISHED = 2
export const ITEM = { text: 1, image: 2, voice: 3, file: 4, video: 5 } as const

export interface Answer {
  ret?: number
  errcode?: number
}

/** What each call answers with. */
export interface Answers {
  get_bot_qrcode: { qrcode?: string; qrcode_img_content?: string }
  get_qrcode_status: QrStatus
  getupdates: Updates
  sendmessage: { message_id?: WireId }
  getuploadurl: { upload_full_url?: string; upload_param?: string }
  getconfig: { typing_ticket?: string }
  sendtyping: Answer
  'msg/notifystart': Answer
  'msg/notifystop': Answer
}

export type Endpoint = keyof Answers

export interface QrStatus {
  status?: string
  redirect_host?: string
  bot_token?: string
  ilink_bot_id?: string
  ilink_user_id?: string
  baseurl?: string
}

export interface Updates {
  msgs?: WireMessage[]
  get_updates_buf?: string
  longpolling_timeout_ms?: number
}

export interface WireMessage {
  message_id?: WireId
  message_type?: number
  seq?: number
  from_user_id?: string
  create_time_ms?: number
  context_token?: string
  item_list?: Item[]
}

export interface Item {
  type?: number
  msg_id?: WireId
  ref_msg?: Reference
  text_item?: { text?: string }
  image_item?: MediaItem
  voice_item?: MediaItem & { text?: string }
  file_item?: MediaItem
  video_item?: MediaItem
}

export interface MediaItem {
  media?: { encrypt_query_param?: string; full_url?: string; aes_key?: string }
  /** An image's key in hex, which wins over that of `media`. */
  aeskey?: string
  file_name?: string
  /** A file's plain size and checksum. */
  len?: string
  md5?: string
}

export interface Reference {
  title?: string
  svr_id?: WireId
  message_item?: Item
  partial_text?: Selection
}

export interface Selection {
  start?: string
  startindex?: number
  end?: string
  endindex?: number
  quotemd5?: string
}

/** `JSON.parse` would round neighbouring ids to one number, so those too long for a number stay strings. */
export function parseAnswer(body: string): Answer | undefined {
  try {
    const answer = parse(body, null, (digits) => (isSafeNumber(digits) ? Number(digits) : digits))
    return typeof answer === 'object' && answer !== null ? answer : undefined
  } catch {
    return undefined
  }
}

/** Zero is how the server writes an id that is not set. */
export const idOf = (id: WireId | undefined): string | undefined => (id && id !== '0' ? String(id) : undefined)
