// Files both ways, through WeChat's CDN, which holds them encrypted and never sees our token.
import { randomBytes } from 'node:crypto'
import type { Scheme } from '../../media/ciphers.js'
import { inMediaPool } from '../../media/media-pool.js'
import type { Form, PictureRule } from '../../media/picture-or-file.js'
import { downloadSealed, withSealed } from '../../media/sealed-files.js'
import { download, type Route, refusalByStatus, type Target, upload } from '../../media/transfer.js'
import { damaged } from '../../media/transfer-errors.js'
import { type Downloaded, type OutgoingFile, type PlatformContext, PlatformError } from '../messaging/connector.js'
import { isTrusted } from './addresses.js'
import type { Api } from './api.js'
import type { MediaRef } from './items.js'
import type { WechatSettings } from './settings.js'
import { ITEM } from './wire.js'

/** No limit is published. This is the one of Tencent's own client. */
export const MAX_FILE_BYTES = 100 * 1024 * 1024

export const PICTURES: PictureRule = {
  mediaTypes: ['image/jpeg', 'image/png', 'image/gif', 'image/webp', 'image/bmp'],
  maxBytes: MAX_FILE_BYTES,
}

/** Not the numbers of the items. */
const UPLOAD_TYPES = { image: 1, file: 3 }

export const schemeOf = (key: Uint8Array): Scheme => ({ algorithm: 'aes-128-ecb', key, iv: null, hash: 'md5' })

export class Cdn {
  readonly #context: PlatformContext<WechatSettings>
  readonly #api: Api
  readonly #route: Route

  constructor(context: PlatformContext<WechatSettings>, api: Api) {
    const { agentFor, signal, settings } = context
    this.#context = context
    this.#api = api
    const trusts = (url: URL): boolean => isTrusted(url, settings.cdnBaseUrl) || isTrusted(url, settings.apiBaseUrl)
    this.#route = { agentFor, signal, trusts }
  }

  async download({ kind, url: fullUrl, param = '', key, size, md5 }: MediaRef, into: Target): Promise<Downloaded> {
    const url = fullUrl || this.#address('download', { encrypted_query_param: param })
    if (key)
      await downloadSealed(this.#route, { url, scheme: schemeOf(keyOf(key)), expected: { size, hash: md5 } }, into)
    else await download(this.#route, { url }, into)
    // Its bytes tell whether it is SILK. The `encode_type` of real clips is wrong.
    return kind === 'voice' && (await inMediaPool('silkToWav', into)) ? { mediaType: 'audio/wav' } : {}
  }

  /** Resolves with the item that shows the file to `user`. */
  upload(user: string, file: OutgoingFile, form: Form): Promise<object> {
    const { directory, signal } = this.#context
    const key = randomBytes(16)
    const aeskey = key.toString('hex')
    const filekey = randomBytes(16).toString('hex')

    return withSealed(file, schemeOf(key), directory, async ({ plain, sealed, payload }) => {
      const body = {
        filekey,
        aeskey,
        media_type: UPLOAD_TYPES[form],
        to_user_id: user,
        rawsize: plain.size,
        rawfilemd5: plain.hash,
        filesize: sealed.size,
        no_need_thumb: true,
      }
      const { upload_full_url, upload_param } = await this.#api.call('getuploadurl', { body, signal })
      const url =
        upload_full_url || (upload_param && this.#address('upload', { encrypted_query_param: upload_param, filekey }))
      if (!url) throw new PlatformError({ type: 'retry' }, 'WeChat named no address for the upload.')

      const answer = await upload(this.#route, { url, payload })
      if (answer.status !== 200) throw refusalByStatus(answer)
      const reference = answer.headers['x-encrypted-param']
      if (!reference) throw new PlatformError({ type: 'retry' }, 'WeChat did not confirm the upload.')

      // The key's hex text in base64. With its raw bytes the message is taken, and the file will not open.
      const media = { encrypt_query_param: reference, aes_key: btoa(aeskey), encrypt_type: 1 }
      return form === 'image'
        ? { type: ITEM.image, image_item: { media, mid_size: sealed.size } }
        : { type: ITEM.file, file_item: { media, file_name: file.name.toWellFormed(), len: String(plain.size) } }
    })
  }

  #address(action: string, query: Record<string, string>): string {
    return `${this.#context.settings.cdnBaseUrl.replace(/\/+$/, '')}/${action}?${new URLSearchParams(query)}`
  }
}

/** Base64 holds either the key or its hex text. */
function keyOf(encoded: string): Buffer {
  const bytes = Buffer.from(encoded, 'base64')
  if (bytes.length === 16) return bytes
  if (/^[\da-f]{32}$/i.test(bytes.toString())) return Buffer.from(bytes.toString(), 'hex')
  throw damaged()
}
