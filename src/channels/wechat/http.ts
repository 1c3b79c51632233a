import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import { cappedAnswer } from '../../base/capped.js'

export interface HttpAnswer {
  status: number
  headers: http.IncomingHttpHeaders
  body: string
}

/** One request and its whole answer. `signal` ends it at any stage, a stalled proxy or body included. */
export async function exchange(url: URL, options: http.RequestOptions, body?: string): Promise<HttpAnswer> {
  const request = (url.protocol === 'https:' ? https : http).request(url, options)
  // Each failure also rejects one of the waits below, but a second report of it would be an uncaught error.
  request.on('error', () => {}).end(body)
  const [response] = (await once(request, 'response', { signal: options.signal })) as [http.IncomingMessage]
  return { status: response.statusCode ?? 0, headers: response.headers, body: await text(cappedAnswer(response)) }
}
