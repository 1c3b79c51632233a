// The files that users have sent.
import { serveFile, typeOf } from '../files.js'
import { badRequest } from './refusals.js'

const MAX_DOWNLOAD = 20 * 1024 * 1024

export function createFiles(events) {
  const stored = new Map()

  function keep(file) {
    const file_id = `file_${stored.size}`
    stored.set(file_id, { ...file })
    return { file_id, file_size: file.bytes.length }
  }

  return {
    /** The fields of a message that holds `file`. */
    fieldsOf(file) {
      if (file.kind === 'image') return { photo: [keep({ bytes: Buffer.from('thumbnail') }), keep(file)] }
      if (file.kind === 'voice') return { voice: { ...keep(file), mime_type: 'audio/ogg' } }
      const field = file.kind === 'video' ? 'video' : 'document'
      return { [field]: { ...keep(file), file_name: file.name, mime_type: typeOf(file) } }
    },
    getFile({ file_id }) {
      const file = stored.get(file_id)
      if (!file || file.fault === 'expired') throw badRequest('wrong file_id or the file is temporarily unavailable')
      if (file.bytes.length > MAX_DOWNLOAD) throw badRequest('file is too big')
      return { file_id, file_size: file.bytes.length, file_path: `documents/${file_id}` }
    },
    serve: (response, path) => serveFile(response, stored.get(path.replace('documents/', '')), events),
  }
}
