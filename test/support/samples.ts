import { readFileSync } from 'node:fs'

/** One pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
)

/** The files that a prompt names. */
export const attachedTo = (prompt) =>
  [...prompt.matchAll(/\[Attached: (.*) \((\S+)\)\]/g)].map(([, path, mediaType]) => ({
    path,
    mediaType,
    bytes: readFileSync(path),
  }))

export const filePart = (filename, mediaType, content) => ({
  type: 'file',
  filename,
  mediaType,
  url: `data:${mediaType};base64,${Buffer.from(content).toString('base64')}`,
})
