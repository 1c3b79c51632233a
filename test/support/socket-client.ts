import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { WebSocket } from 'ws'
import { whenever } from './waiting.js'

/** A client of the WebSocket channel that keeps every frame. */
export class SocketClient {
  frames = []
  events = new EventEmitter().setMaxListeners(0)

  static async open({ url, token }, chatId, headers = token ? { authorization: `Bearer ${token}` } : {}) {
    const client = new SocketClient()
    const query = chatId === undefined ? '' : `?chatId=${encodeURIComponent(chatId)}`
    client.socket = new WebSocket(url + query, { headers, maxPayload: 0 })
    client.socket.on('message', (data) => client.events.emit('frame', client.frames.push(JSON.parse(data))))
    client.closed = new Promise((resolve) => client.socket.on('close', resolve))
    await once(client.socket, 'open')
    client.socket.on('error', () => {})
    return client
  }

  /** Returns the message's id. */
  send(text, id = randomUUID()) {
    this.socket.send(JSON.stringify({ type: 'message', text, id }))
    return id
  }

  /** In one packet, so that all are stored before any is handled. */
  sendTogether(...texts) {
    this.socket._socket.cork()
    const ids = texts.map((text) => this.send(text))
    this.socket._socket.uncork()
    return ids
  }

  async stored(text) {
    const id = this.send(text)
    await this.frame((frame) => frame.type === 'accepted' && frame.id === id)
    return id
  }

  frame(test) {
    return whenever(this.events, 'frame', () => this.frames.find(test))
  }

  all(type) {
    return this.frames.filter((frame) => frame.type === type)
  }

  /** The frame that ends a message. */
  end(id) {
    return this.frame(({ replyTo }) => replyTo === id)
  }

  async ask(text) {
    const frame = await this.end(this.send(text))
    return frame.type === 'error' ? frame.message : frame.text
  }

  /** The `n`th question that this client has been asked. */
  question(n = 1) {
    return whenever(this.events, 'frame', () => this.frames.filter(({ question }) => question)[n - 1])
  }

  notice(pattern) {
    return this.frame(({ type, text }) => type === 'notice' && pattern.test(text))
  }

  delta(text) {
    return whenever(this.events, 'frame', () => this.streamed.includes(text))
  }

  get streamed() {
    return this.all('text-delta').reduce((text, { delta }) => text + delta, '')
  }

  async close() {
    this.socket.close()
    await this.closed
  }
}
