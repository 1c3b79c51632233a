import { createReadStream } from 'node:fs'
import { PassThrough } from 'node:stream'
import type { Payload } from './transfer.js'

interface Attached {
  path: string
  name: string
  mediaType: string
  size: number
}

/** A form of `fields`, with a file in the field `field`. */
export async function formPayload(fields: object, field: string, file: Attached): Promise<Payload> {
  const { default: FormData } = await import('form-data')
  return (signal) => {
    const form = new FormData()
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) form.append(name, String(value))
    form.append(field, createReadStream(file.path, { signal }), {
      // These would end the header that the name stands in.
      filename: file.name.replace(/[\p{Cc}"\\]/gu, '_'),
      contentType: file.mediaType,
      knownLength: file.size,
    })
    // A form is a stream of the old kind, which cannot be iterated.
    const stream = new PassThrough()
    form.on('error', (error) => stream.destroy(error)).pipe(stream)
    return { headers: { ...form.getHeaders(), 'content-length': form.getLengthSync() }, stream }
  }
}
