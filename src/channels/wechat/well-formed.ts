// A field of the wrong type counts as missing. Otherwise one odd message would cost all that came in its poll.
import type { WireMessage } from './wire.js'

type Read = (value: unknown) => unknown

const text: Read = (value) => (typeof value === 'string' ? value : undefined)
const textOrNumber: Read = (value) => (typeof value === 'number' ? value : text(value))
const number: Read = (value) => (Number.isSafeInteger(Number(textOrNumber(value))) ? Number(value) : undefined)

function list(read: Read): Read {
  return (value) => (Array.isArray(value) ? value.flatMap((entry) => read(entry) ?? []) : undefined)
}

/** Fields that are not named stay as they are. */
function object(fields: Record<string, Read>): Read {
  return (value) => {
    if (typeof value !== 'object' || value === null) return undefined
    const entries = Object.entries(value)
    return Object.fromEntries(entries.map(([key, own]) => [key, Object.hasOwn(fields, key) ? fields[key]?.(own) : own]))
  }
}

const mediaItem = object({
  media: object({ encrypt_query_param: text, full_url: text, aes_key: text }),
  aeskey: text,
  file_name: text,
  len: textOrNumber,
  md5: text,
  text,
})

const content = {
  type: number,
  msg_id: textOrNumber,
  text_item: object({ text }),
  image_item: mediaItem,
  voice_item: mediaItem,
  file_item: mediaItem,
  video_item: mediaItem,
}

const reference = object({
  title: text,
  svr_id: textOrNumber,
  message_item: object(content),
  partial_text: object({ start: text, startindex: number, end: text, endindex: number, quotemd5: text }),
})

const message = object({
  message_id: textOrNumber,
  message_type: number,
  from_user_id: text,
  create_time_ms: number,
  context_token: text,
  item_list: list(object({ ...content, ref_msg: reference })),
})

export const wellFormed = (msgs: unknown): WireMessage[] => (list(message)(msgs) ?? []) as WireMessage[]
