/** A text of more than `max` UTF-16 units keeps `max - 1` of them and gains `...`, so `max` is no hard limit. */
export function shorten(text: string, max: number): string {
  if (text.length <= max) return text
  const kept = text.slice(0, max - 1)
  return `${endsInHalfCharacter(kept) ? kept.slice(0, -1) : kept}...`
}

/** One short line that stands for a text, as in a list. */
export const excerpt = (text: string, max = 48): string =>
  shorten(
    text
      .trimStart()
      .slice(0, max * 4)
      .replace(/\s+/g, ' ')
      .trim(),
    max,
  )

export function endsInHalfCharacter(text: string): boolean {
  const last = text.charCodeAt(text.length - 1)
  return last >= 0xd800 && last <= 0xdbff
}

/** A Markdown code block, with a fence that the text cannot close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text}\n${fence}`
}

/** Without the quotes around it, straight or as a phone's keyboard curls them. */
export const unquoted = (text: string): string => text.replace(/^["'“‘](.*)["'”’]$/s, '$1')

/** JSON may hold Unicode's line and paragraph separators as they are, but Node 24's readline ends a line at them. */
export const escapeSeparators = (json: string): string =>
  json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
