// Users' files, which are served only under their message, and the bot's own uploads.
import { serveFile, typeOf } from '../files.js'
import { invalid, Refusal, Violation } from './refusals.js'

const MAX_BYTES = { image: 10 * 1024 * 1024, file: 30 * 1024 * 1024, download: 100 * 1024 * 1024 }
const FILE_TYPES = ['opus', 'mp4', 'pdf', 'doc', 'xls', 'ppt', 'stream']

export function createFiles(events) {
  const resources = new Map()
  const uploads = new Map()

  function take(kind, name, { bytes }) {
    if (bytes.length === 0) throw new Violation(234010, "File's size can't be 0")
    if (bytes.length > MAX_BYTES[kind]) throw new Violation(234006, 'The file size exceed the max value')
    const key = `${kind}_ours_${uploads.size}`
    uploads.set(key, { kind, name, bytes })
    return { data: { [`${kind}_key`]: key } }
  }

  return {
    /** The fields that name `file` in a message's content. */
    keep(file) {
      const key = `key_${resources.size}`
      resources.set(key, { ...file })
      if (file.kind === 'image') return { image_key: key }
      return { file_key: key, file_name: file.kind === 'voice' ? undefined : file.name }
    },
    /** Ties the files that have no message yet to this one. */
    tieTo(handle) {
      for (const resource of resources.values()) resource.messageId ??= handle.id
      return handle
    },
    uploaded(kind, content) {
      const file = uploads.get(content[`${kind}_key`])
      if (file?.kind !== kind) throw invalid(`${kind}_key`)
      return file
    },
    methods: {
      uploadImage({ body }) {
        if (body.image_type !== 'message') throw invalid('image_type')
        return take('image', body.image.name, body.image)
      },
      uploadFile({ body }) {
        if (!FILE_TYPES.includes(body.file_type) || !body.file_name) throw invalid('file_type or file_name')
        return take('file', body.file_name, body.file)
      },
      resource({ id, key, query }, response) {
        const file = resources.get(key)
        if (file?.messageId !== id) throw new Violation(234003, 'File not in message')
        if (query.get('type') !== (file.kind === 'image' ? 'image' : 'file')) throw invalid('type')
        if (file.fault === 'expired') throw new Refusal(234005, 'The resource has been deleted')
        if (file.bytes.length > MAX_BYTES.download) throw new Refusal(234037, 'Downloaded file size exceeds limit')
        serveFile(response, file, events, { 'content-type': typeOf(file), 'content-disposition': 'attachment' })
      },
    },
  }
}
