// Keeps text from being read as markup where there is no way to escape it.
import { appendSpan, type Span } from '../document.js'

export const ZERO_WIDTH_SPACE = '\u200b'

/** With its accents, so that no grapheme is torn apart. */
const ASCII_WORD = /([!-~][!-~\p{M}]*)/u
/** Left alone so that it can still be tapped. */
const BARE_URL = /^\(?https?:\/\/[^`[\]]*$/

/** Turns into code each word in which `misread` finds something. */
export function shieldWords(spans: readonly Span[], misread: (word: string, span: Span) => boolean): Span[] {
  const shielded: Span[] = []
  for (const span of spans) {
    if (span.code || !misread(span.text, span)) {
      appendSpan(shielded, span)
      continue
    }
    span.text.split(ASCII_WORD).forEach((text, index, parts) => {
      const isTimesSign = text === '*' && parts[index - 1]?.endsWith(' ') && parts[index + 1]?.startsWith(' ')
      const isHazard = misread(text, span) && !isTimesSign && !BARE_URL.test(text)
      appendSpan(shielded, isHazard ? { ...span, text, code: true } : { ...span, text })
    })
  }
  return shielded
}
