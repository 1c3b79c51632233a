import { EventEmitter } from 'node:events'
import { request } from 'node:http'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { whenever } from './waiting.js'

/** A plain client of the HTTP channel. Unlike `fetch`, it can send any header. */
export class HttpClient {
  constructor({ url, token }) {
    this.url = url
    this.headers = token ? { authorization: `Bearer ${token}` } : {}
  }

  /** Resolves at the response's head. */
  open(method, path, body, headers = this.headers) {
    return new Promise((resolve, reject) => {
      const { hostname, port } = new URL(this.url)
      request({ hostname, port, path, method, headers, agent: false }, resolve)
        .on('error', reject)
        .end(body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body))
    })
  }

  async request(...args) {
    const response = await this.open(...args)
    const body = await text(response)
    const json = response.headers['content-type']?.includes('json') ? JSON.parse(body) : undefined
    return { status: response.statusCode, headers: response.headers, body, json }
  }

  async post(body) {
    return new Stream(await this.open('POST', new URL(this.url).pathname, body))
  }

  send(id, message) {
    return this.post({ id, message })
  }

  async ask(id, message) {
    return (await this.send(id, message)).answer()
  }

  async resume(id) {
    return new Stream(await this.open('GET', `/chat/${encodeURIComponent(id)}/stream`))
  }

  async session(id) {
    return (await this.request('GET', `/chat/sessions/${encodeURIComponent(id)}`)).json.session
  }

  /** The chat's history, with the text of each message. */
  async history(id) {
    return (await this.session(id)).messages.map(
      ({ role, parts }) => `${role}: ${parts.map((part) => part.text ?? '').join('')}`,
    )
  }
}

class Stream {
  chunks = []
  events = new EventEmitter()

  constructor(response) {
    this.response = response
    this.closed = new Promise((resolve) => response.on('close', resolve))
    createInterface({ input: response })
      .on('error', () => {})
      .on(
        'line',
        (line) => line.startsWith('data: {') && this.events.emit('chunk', this.chunks.push(JSON.parse(line.slice(6)))),
      )
  }

  get text() {
    return this.chunks.reduce((all, { type, delta }) => (type === 'text-delta' ? all + delta : all), '')
  }

  chunk(type) {
    return whenever(this.events, 'chunk', () => this.chunks.find((chunk) => chunk.type === type))
  }

  /** Its whole text, or its error. */
  async answer() {
    await this.closed
    return this.chunks.find(({ type }) => type === 'error')?.errorText ?? this.text
  }
}
