// The CDN, and what a phone makes of an item that points there.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto'
import { createServer } from 'node:http'
import { serveFile, startCdn } from '../files.js'

const ITEMS = { image: 2, voice: 3, file: 4, video: 5 }
const UPLOAD_KINDS = { 1: 'image', 2: 'video', 3: 'file', 4: 'voice' }

const md5 = (bytes) => createHash('md5').update(bytes).digest('hex')
const through = (cipher, bytes) => Buffer.concat([cipher.update(bytes), cipher.final()])
/** With every character that a query has to escape. */
const newParam = () => `a+b/${randomBytes(8).toString('hex')}==`

export async function createCdn(world) {
  const downloads = new Map()
  const announced = new Map()
  const uploads = new Map()
  const staged = []

  function takeUpload(query, body, response) {
    const plan = announced.get(query.get('encrypted_query_param'))
    if (!world.demand(plan?.filekey === query.get('filekey'), 'an upload that was not announced')) {
      return response.writeHead(400).end()
    }
    if (staged.length > 0) return response.writeHead(staged.shift()).end()
    const bytes = through(createDecipheriv('aes-128-ecb', Buffer.from(plan.aeskey, 'hex'), null), body)
    const isAsAnnounced =
      body.length === plan.filesize && bytes.length === plan.rawsize && md5(bytes) === plan.rawfilemd5
    world.demand(isAsAnnounced, 'an upload differs from its announcement')
    const reference = newParam()
    uploads.set(reference, { ...plan, bytes })
    return response.writeHead(200, { 'x-encrypted-param': reference }).end()
  }

  const server = await startCdn(createServer(), world, ({ url, body, request, response }) => {
    world.demand(!request.headers.authorization, 'a token was sent to the CDN')
    const route = `${request.method} ${url.pathname}`
    if (route === 'POST /c2c/upload') return takeUpload(url.searchParams, body, response)
    const file = route === 'GET /c2c/download' && downloads.get(url.searchParams.get('encrypted_query_param'))
    return serveFile(response, file, world.events)
  })
  world.addresses.cdn = `http://${server.host}`
  const base = `${world.addresses.cdn}/c2c`
  const addressOf = (action, query) => `${base}/${action}?${new URLSearchParams(query)}`

  return {
    ...server,
    base,
    /** The next uploads get these HTTP statuses, and no reference. */
    answerUploads: (...statuses) => staged.push(...statuses),

    getuploadurl(call) {
      if (!world.bot.chats.has(call.body.to_user_id)) return call.answer({ ret: -1 })
      const param = newParam()
      announced.set(param, call.body)
      const fullUrl = addressOf('upload', { encrypted_query_param: param, filekey: call.body.filekey })
      return call.answer(world.switches.fullUrls ? { upload_full_url: fullUrl } : { upload_param: param })
    },

    /** `keyForm` is 'hex', 'raw', 'wrong', or for an image 'aeskey' (beside a wrong `aes_key`) or 'none'. */
    itemOf({ kind, name, bytes, fault, keyForm = kind === 'image' ? 'aeskey' : 'hex' }) {
      const key = randomBytes(16)
      const hex = key.toString('hex')
      const param = newParam()
      const sealed = keyForm === 'none' ? bytes : through(createCipheriv('aes-128-ecb', key, null), bytes)
      downloads.set(param, { bytes: sealed, fault })
      const wrong = randomBytes(16).toString('base64')
      const query = { encrypted_query_param: param }
      const media = {
        ...(world.switches.fullUrls ? { full_url: addressOf('download', query) } : { encrypt_query_param: param }),
        aes_key: { hex: btoa(hex), raw: key.toString('base64'), aeskey: wrong, wrong }[keyForm],
      }
      const about = kind === 'file' && { file_name: name, len: String(bytes.length), md5: md5(bytes) }
      return {
        type: ITEMS[kind],
        [`${kind}_item`]: { media, aeskey: keyForm === 'aeskey' ? hex : undefined, ...about },
      }
    },

    /** Nothing for an item that the server takes and no phone shows. A picture has no name. */
    fileIn(item) {
      const kind = Object.keys(ITEMS).find((candidate) => ITEMS[candidate] === item.type)
      const { media = {}, file_name, len, mid_size, video_size, aeskey } = item[`${kind}_item`] ?? {}
      const upload = uploads.get(media.encrypt_query_param)
      if (!upload || kind === 'voice' || UPLOAD_KINDS[upload.media_type] !== kind) return undefined
      const sizeFits = kind === 'file' ? len === String(upload.rawsize) : (mid_size ?? video_size) === upload.filesize
      const opens = media.aes_key === btoa(upload.aeskey) && media.encrypt_type === 1 && !media.full_url && !aeskey
      return sizeFits && opens ? { name: file_name, bytes: upload.bytes, kind } : undefined
    },
  }
}
