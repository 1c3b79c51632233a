// The settings use this too, so it must not load the library.

/** A number copied from a contact card has invisible direction marks around it. */
const DECORATION = /\(0\)|[\s().\p{Pd}\p{Cf}]/gu
const INTERNATIONAL_NUMBER = /^(?:\+|00)?([1-9]\d{6,14})$/

/** The digits of a phone number with its country code, however it was typed. */
export function phoneDigits(typed: string): string | undefined {
  return INTERNATIONAL_NUMBER.exec(typed.normalize('NFKC').replace(DECORATION, ''))?.[1]
}

/** What is neither a phone number nor a JID, such as "*", stays as it is. */
export function normalizeUserId(typed: string): string {
  const digits = phoneDigits(typed)
  if (digits) return `${digits}@s.whatsapp.net`
  return typed
    .trim()
    .replace(/^\+?(\d+)(?::\d+)?@/, '$1@')
    .replace(/@c\.us$/, '@s.whatsapp.net')
}
