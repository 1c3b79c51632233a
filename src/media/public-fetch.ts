import { lookup as systemLookup } from 'node:dns/promises'
import type { LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'
import { Agent, request } from 'undici'
import { GatewayError, messageOf } from '../base/errors.js'
import { SECOND } from '../base/time.js'

const MAX_REDIRECTS = 5
const SILENCE_MS = 30 * SECOND

export interface Network {
  resolve(hostname: string): Promise<{ address: string; family: number }[]>
  isPublic(address: string): boolean
}

export const INTERNET: Network = {
  resolve: (hostname) => systemLookup(hostname, { all: true }),
  isPublic: (address) => ipaddr.process(address).range() === 'unicast',
}

export interface Fetched {
  url: URL
  mediaType: string | undefined
  body: AsyncIterable<Uint8Array>
}

const refusal = (host: string): Error =>
  new GatewayError('URL_REFUSED', `${host} is a private address, and is not fetched.`)

/**
 * Fetches a URL that must not lead into this machine or its network: not directly, by DNS or by redirect. The address
 * that is checked is the one that is dialled, so it goes through no proxy, which would look the name up by itself.
 */
export async function fetchPublic(address: string, network = INTERNET): Promise<Fetched> {
  const lookup: LookupFunction = (hostname, _options, done) => {
    network.resolve(hostname).then(
      (found) =>
        found.every((one) => network.isPublic(one.address)) ? done(null, found) : done(refusal(hostname), []),
      (error) => done(error, []),
    )
  }
  const dispatcher = new Agent({
    connect: { lookup },
    autoSelectFamily: true,
    headersTimeout: SILENCE_MS,
    bodyTimeout: SILENCE_MS,
  })
  try {
    let url = new URL(address)
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const host = url.hostname.replace(/^\[|\]$/g, '')
      // An address that is written out is never looked up.
      if (ipaddr.isValid(host) && !network.isPublic(host)) throw refusal(host)
      const { statusCode, headers, body } = await request(url, { dispatcher })
      if (statusCode === 200) return { url, body, mediaType: headers['content-type']?.toString() }
      await body.dump()
      if (statusCode >= 400 || typeof headers.location !== 'string') throw new Error(`it answered ${statusCode}`)
      url = new URL(headers.location, url)
    }
    throw new Error('it redirects too often')
  } catch (error) {
    throw error instanceof GatewayError
      ? error
      : new GatewayError('URL_FAILED', `The URL cannot be fetched: ${messageOf(error)}.`)
  }
}
