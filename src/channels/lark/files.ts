// Files both ways.
import { readFile, rm, stat } from 'node:fs/promises'
import { formPayload } from '../../media/multipart.js'
import { type Form, type PictureRule, sendAsPictureOrFile } from '../../media/picture-or-file.js'
import { type Answer, download, jsonOf, refusalByStatus, routeTo, upload } from '../../media/transfer.js'
import { type Connector, type OutgoingFile, type PlatformContext, PlatformError } from '../messaging/connector.js'
import { addressOf } from './address.js'
import type { WithToken } from './api.js'
import { bearer, type Envelope, refusalIn } from './http.js'
import type { Poster } from './outgoing.js'
import type { ResourceRef } from './resources.js'
import type { LarkSettings } from './settings.js'

export const MAX_FILE_BYTES = 30_000_000

const PICTURES: PictureRule = {
  mediaTypes: ['image/jpeg', 'image/png', 'image/webp', 'image/gif', 'image/bmp'],
  maxBytes: 10_000_000,
}
const LONGEST_REFUSAL = 4096

export function createFiles(
  context: PlatformContext<LarkSettings>,
  withToken: WithToken,
  poster: Poster,
  silenceMs?: number,
): Required<Pick<Connector, 'download' | 'sendFile'>> {
  const { settings } = context
  const root = `${addressOf(settings.domain).replace(/\/$/, '')}/open-apis/im/v1`
  const route = routeTo(root, context, silenceMs)

  const refusalOf = (answer: Answer, token: string): Error =>
    refusalIn({ ...answer, data: jsonOf<Envelope>(answer) }, { token }) ?? refusalByStatus(answer)

  /** Resolves with the key, in the form of a message's content. */
  async function store(file: OutgoingFile, form: Form, token: string): Promise<object> {
    const fields = form === 'image' ? { image_type: 'message' } : { file_type: 'stream', file_name: file.name }
    const payload = await formPayload(fields, form, file)
    const answer = await upload(route, { url: `${root}/${form}s`, headers: bearer(token), payload })
    const body = jsonOf<Envelope & { data: object }>(answer)
    if (body?.code === 0) return body.data
    throw refusalOf(answer, token)
  }

  return {
    download: (ref, into) =>
      withToken(async (token) => {
        const { messageId, key, type } = ref as ResourceRef
        const url = `${root}/messages/${encodeURIComponent(messageId)}/resources/${encodeURIComponent(key)}?type=${type}`
        const refusal = (answer: Answer): Error => refusalOf(answer, token)
        const headers = await download(route, { url, headers: bearer(token), refusal }, into)

        // A refusal may come with HTTP 200 too, and must not be taken for the file.
        const isBareJson = headers['content-type']?.includes('json') && !headers['content-disposition']
        if (!isBareJson || (await stat(into.path)).size > LONGEST_REFUSAL) return {}
        const answer = { status: 200, headers, text: await readFile(into.path, 'utf8') }
        const body = jsonOf<Envelope>(answer)
        if (!body?.code || !body.msg) return {}
        await rm(into.path)
        throw refusal(answer)
      }),

    async sendFile(chat, file) {
      if (file.size === 0) throw new PlatformError({ type: 'refused' }, 'Lark takes no empty file.')
      return sendAsPictureOrFile(file, PICTURES, async (form) => {
        const content = JSON.stringify(await withToken((token) => store(file, form, token)))
        return { messageId: await poster.post(chat, { msg_type: form, content }, file.key) }
      })
    },
  }
}
