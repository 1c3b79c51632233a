// Files both ways. Not through telegraf, which never downloads, and whose uploads cannot tell a slow line from a dead one.
import { rm, stat } from 'node:fs/promises'
import { TelegramError } from 'telegraf'
import type { ApiResponse, Message } from 'telegraf/types'
import { formPayload } from '../../media/multipart.js'
import { type PictureRule, sendAsPictureOrFile } from '../../media/picture-or-file.js'
import { download, jsonOf, refusalByStatus, routeTo, upload } from '../../media/transfer.js'
import { damaged, tooLarge } from '../../media/transfer-errors.js'
import type { Connector, OutgoingFile, PlatformContext } from '../messaging/connector.js'
import type { Call } from './api.js'
import { type Destination, destinationOf } from './chats.js'
import type { FileRef } from './content.js'
import { sortFailure } from './failures.js'
import { followingMove } from './outgoing.js'
import type { TelegramSettings } from './settings.js'

export const MAX_FILE_BYTES = 50_000_000

/** A GIF would lose its motion. */
const PHOTOS: PictureRule = { mediaTypes: ['image/jpeg', 'image/png', 'image/webp'], maxBytes: 10_000_000 }

const FORMS = {
  image: { method: 'sendPhoto', field: 'photo', fields: {} },
  // Or Telegram would make stickers and animations of some.
  file: { method: 'sendDocument', field: 'document', fields: { disable_content_type_detection: true } },
}

export function createFiles(
  context: PlatformContext<TelegramSettings>,
  call: Call,
  silenceMs?: number,
): Required<Pick<Connector, 'download' | 'sendFile'>> {
  const { settings, signal } = context
  const root = settings.apiBaseUrl.replace(/\/$/, '')
  const route = routeTo(root, context, silenceMs)

  async function post(to: Destination, file: OutgoingFile, form: keyof typeof FORMS): Promise<Message> {
    const { method, field, fields } = FORMS[form]
    const payload = await formPayload({ ...to, ...fields }, field, file)
    const answer = await upload(route, { url: `${root}/bot${settings.botToken}/${method}`, payload })
    const body = jsonOf<ApiResponse<Message>>(answer)
    if (body?.ok) return body.result
    if (!body && answer.status === 413) throw refusalByStatus(answer)
    throw sortFailure(new TelegramError(body ?? { error_code: 0, description: '' }), method, settings.botToken)
  }

  return {
    async download(ref, into) {
      // The path lasts only an hour, so it is asked for each time.
      const { file_path, file_size } = await call('getFile', { file_id: (ref as FileRef).fileId }, { signal })
      if (!file_path) throw damaged()
      if (file_size && file_size > into.maxBytes) throw tooLarge(into.maxBytes)
      await download(route, { url: `${root}/file/bot${settings.botToken}/${file_path}` }, into)
      if (!file_size || file_size === (await stat(into.path)).size) return {}
      await rm(into.path)
      throw damaged()
    },
    async sendFile(chat, file) {
      const sent = await followingMove(destinationOf(chat), (to) =>
        sendAsPictureOrFile(file, PHOTOS, (form) => post(to, file, form)),
      )
      return { messageId: String(sent.message_id) }
    },
  }
}
