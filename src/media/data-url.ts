export const toDataUrl = (mediaType: string, base64: string): string => `data:${mediaType};base64,${base64}`

/** Throws for a malformed one. */
export function bytesOfDataUrl(url: string): Buffer {
  const comma = url.indexOf(',')
  if (comma < 0) throw new Error('the data URL has no comma')
  const data = url.slice(comma + 1)
  return /;base64$/i.test(url.slice(0, comma)) ? Buffer.from(data, 'base64') : Buffer.from(decodeURIComponent(data))
}
