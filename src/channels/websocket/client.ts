import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import type { WebSocket } from '@fastify/websocket'
import { messageOf } from '../../base/errors.js'
import type { Chat, NewMessage } from '../../chat/messages.js'
import type { ChannelContext } from '../contract.js'
import { keepFiles, postedFiles } from '../web/files.js'
import { type Frame, Outflow } from '../web/outflow.js'
import { BadRequest, checkedId, webSender } from '../web/server.js'
import { Receipts } from './receipts.js'

/** Past this many messages that are not stored yet, a client is not read from. */
const MAX_UNSTORED = 256

/** What else a frame says of its message, where the client is one of ours. */
export type MarksOf = (frame: Record<string, unknown>) => Partial<NewMessage>

/** One socket on a chat. */
export class Client {
  readonly #webSocket: WebSocket
  readonly #chat: Chat
  readonly #context: ChannelContext
  readonly #marksOf: MarksOf | undefined
  readonly #outflow: Outflow
  readonly #receipts: Receipts
  readonly #whenRead = new WeakMap<Frame, () => void>()
  #unstored = 0
  #saving: Promise<unknown> = Promise.resolve()

  constructor(webSocket: WebSocket, socket: Socket, chat: Chat, context: ChannelContext, marksOf?: MarksOf) {
    this.#webSocket = webSocket
    this.#chat = chat
    this.#context = context
    this.#marksOf = marksOf
    this.#receipts = new Receipts(webSocket)
    this.#outflow = new Outflow(socket, (frames) => {
      for (const frame of frames) this.#write(frame)
    })
    socket.setKeepAlive(true, 30_000)
    webSocket.on('message', (data) => this.#onFrame(String(data)))
  }

  /** `onRead` is called once the client has the frame, and never if the socket fails first. */
  send(frame: Frame, onRead?: () => void): void {
    if (onRead) this.#whenRead.set(frame, onRead)
    this.#outflow.push(frame)
  }

  close(): void {
    this.#outflow.flush()
    this.#webSocket.close()
  }

  #write(frame: Frame): void {
    this.#webSocket.send(JSON.stringify(frame))
    const onRead = this.#whenRead.get(frame)
    if (onRead) this.#receipts.request(onRead)
  }

  #onFrame(data: string): void {
    let frame: Record<string, unknown>
    try {
      frame = Object(JSON.parse(data))
    } catch (error) {
      return this.send({ type: 'error', message: `Invalid WebSocket message: ${messageOf(error)}` })
    }
    if (frame.type === 'ping') this.send({ type: 'pong' })
    else if (frame.type === 'message') void this.#onMessage(frame)
    else this.send({ type: 'error', message: 'Unsupported WebSocket message type.' })
  }

  async #onMessage(frame: Record<string, unknown>): Promise<void> {
    if (++this.#unstored === MAX_UNSTORED) this.#webSocket.pause()
    try {
      const message = await this.#inOrder(this.#read(frame))
      await this.#context.submit(this.#marksOf ? { ...message, ...this.#marksOf(frame) } : message)
      this.send({ type: 'accepted', id: message.id })
    } catch (error) {
      this.send({
        type: 'error',
        message: messageOf(error),
        replyTo: typeof frame.id === 'string' ? frame.id : undefined,
      })
    }
    if (this.#unstored-- === MAX_UNSTORED) this.#webSocket.resume()
  }

  /** Saves a message's files. Those that follow it wait, so that they keep their order. */
  #inOrder(message: NewMessage): Promise<NewMessage> {
    const saved = this.#saving.then(async () =>
      message.files ? { ...message, ...(await keepFiles(this.#context, this.#chat, message.files)) } : message,
    )
    this.#saving = saved.catch(() => {})
    return saved
  }

  #read({ id: given, text = '', files: parts, senderId }: Record<string, unknown>): NewMessage {
    const files = Array.isArray(parts) && parts.length > 0 ? postedFiles(parts) : undefined
    if (typeof text !== 'string' || !(text.trim() || files)) throw new BadRequest('Message text is required.')
    if (typeof (given ?? '') !== 'string') {
      throw new BadRequest('Invalid WebSocket message: "id" must be a string.')
    }
    const id = checkedId(String(given ?? ''), 'message id') || randomUUID()
    return { chat: this.#chat, id, key: id, text: text.trim(), files, sender: webSender(this.#context.id, senderId) }
  }
}
