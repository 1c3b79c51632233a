export type Form = 'image' | 'file'

/** What a platform shows as a picture. */
export interface PictureRule {
  mediaTypes: readonly string[]
  maxBytes: number
}

/** Sends a picture as one, and as a file if the platform will not have it so, as when it is too tall. */
export async function sendAsPictureOrFile<T>(
  file: { mediaType: string; size: number },
  rule: PictureRule,
  send: (form: Form) => Promise<T>,
): Promise<T> {
  if (!rule.mediaTypes.includes(file.mediaType) || file.size > rule.maxBytes) return send('file')
  return send('image').catch((error) => {
    // After any other failure the picture may have arrived, or a file would fare no better.
    if (!['refused', 'too-large'].includes(error?.failure?.type)) throw error
    return send('file')
  })
}
