import { createHash } from 'node:crypto'
import { attachmentOf, wordsOf } from './items.js'
import { type Item, idOf, type Reference, type Selection } from './wire.js'

/** The text that a reply quotes. Older apps send it along; newer ones send only the id, for us to `recall`. */
export async function readQuote(
  reference: Reference,
  recall: (messageId: string) => Promise<string | undefined>,
): Promise<string | undefined> {
  const item = reference.message_item ?? {}
  const id = idOf(reference.svr_id) ?? idOf(item.msg_id)
  const whole = wordsOf(item) || (id && (await recall(id))) || labelOf(item) || reference.title
  if (!whole) return undefined
  return (reference.partial_text && selectedPart(whole, reference.partial_text)) || whole
}

function labelOf(item: Item): string | undefined {
  const attachment = attachmentOf(item)
  return attachment && `[${attachment.kind}${attachment.name ? `: ${attachment.name}` : ''}]`
}

/** Apps count the occurrences of `end` from the top or from after `start`. Only the checksum tells which. */
function selectedPart(whole: string, selection: Selection): string | undefined {
  const { start, startindex = 0, end, endindex = 0, quotemd5 } = selection
  if (!start || !end) return undefined
  const from = findOccurrence(whole, start, startindex, 0)
  if (from < 0) return undefined
  return [0, from + start.length]
    .map((countFrom) => findOccurrence(whole, end, endindex, countFrom))
    .filter((to) => to >= from)
    .map((to) => whole.slice(from, to + end.length))
    .find((part) => !quotemd5 || createHash('md5').update(part).digest('hex') === quotemd5.toLowerCase())
}

function findOccurrence(text: string, sought: string, skip: number, from: number): number {
  let position = text.indexOf(sought, from)
  for (let skipped = 0; skipped < skip && position >= 0; skipped++) {
    position = text.indexOf(sought, position + sought.length)
  }
  return position
}
