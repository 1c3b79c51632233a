// How the file servers of all fakes serve, take and break.
import { buffer } from 'node:stream/consumers'
import { lookup } from 'mime-types'
import { listenOnLoopback } from '../support/loopback.js'

export const typeOf = ({ name = '' }) => lookup(name) || 'application/octet-stream'

/** An entry of `shown`, but for its id. */
export const fileContent = (file) => ({ text: '', bold: [], code: [], buttons: [], file })

/** Answers a download of `stored`, which is `{ bytes, fault }`. 'damaged' changes a byte, and 'shortened' drops one. */
export function serveFile(response, stored, events, headers = {}) {
  if (!stored || stored.fault === 'expired') return response.writeHead(404).end()
  const { fault } = stored
  const bytes = Buffer.from(stored.bytes)
  if (fault === 'damaged') bytes[0] ^= 1
  const body = fault === 'shortened' ? bytes.subarray(1) : bytes
  response.writeHead(200, { 'content-length': body.length, ...headers })
  const half = body.subarray(0, body.length >> 1)
  if (fault === 'cut') return response.write(half, () => response.destroy())
  if (fault !== 'stall') return response.end(body)
  stored.fault = undefined
  return response.write(half, () => events.emit('stalled'))
}

/** The fields of a multipart body, of which a file is `{ name, bytes }`. Nothing for a body of another type. */
export async function readForm({ headers }, raw) {
  if (!headers['content-type']?.startsWith('multipart/form-data')) return undefined
  const form = await new Response(raw, { headers: { 'content-type': headers['content-type'] } }).formData()
  const read = async (value) =>
    value.name ? { name: value.name, bytes: Buffer.from(await value.arrayBuffer()) } : value
  return Object.fromEntries(await Promise.all([...form].map(async ([name, value]) => [name, await read(value)])))
}

/**
 * Makes `server` a CDN on loopback. `handle` gets the URL, the body, the request and the response of all but the
 * uploads that are to hang.
 */
export async function startCdn(server, world, handle) {
  let stalls = 0
  server.keepAliveTimeout = 0
  server.on('request', async (request, response) => {
    const body = await buffer(request).catch(() => undefined)
    if (!body) return
    if (request.method === 'POST' && stalls > 0) {
      stalls--
      world.events.emit('stalled')
    } else await handle({ url: new URL(request.url, 'http://cdn'), body, request, response })
    world.changed()
  })
  const { host, close } = await listenOnLoopback(server)
  return {
    host,
    close,
    /** Adds the kind 'stall' to a fake's `failSends`. */
    withStall:
      (failSends) =>
      (kind, count = 1, user = undefined) => {
        if (kind === 'stall') stalls += count
        else failSends(kind, count, user)
      },
  }
}
