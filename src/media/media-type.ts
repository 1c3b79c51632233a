export const UNKNOWN_TYPE = 'application/octet-stream'
/** Browsers and phones take TypeScript for the second. */
const SAYS_NOTHING = [UNKNOWN_TYPE, 'video/mp2t']

/** The type at the start of what a sender has declared, if that tells anything. */
export function statedType(declared = ''): string | undefined {
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(declared)?.[0].toLowerCase()
  return type && !SAYS_NOTHING.includes(type) ? type : undefined
}

/** By its first bytes, which cannot lie; else as declared; else by its name. */
export async function mediaTypeOf(path: string, declared?: string): Promise<{ mediaType: string; extension?: string }> {
  const [{ fileTypeFromFile }, { default: mime }] = await Promise.all([import('file-type'), import('mime-types')])
  const sniffed = await fileTypeFromFile(path).catch(() => undefined)
  // By name alone, TypeScript would be a video.
  const named = (mime.lookup(path) || '').replace(/^(video|audio|image(?!\/svg))\/.*/, '')
  const mediaType = sniffed?.mime.split(';')[0] ?? statedType(declared) ?? (named || UNKNOWN_TYPE)
  return {
    mediaType,
    extension: sniffed?.ext ?? (mediaType === UNKNOWN_TYPE ? undefined : mime.extension(mediaType) || undefined),
  }
}
