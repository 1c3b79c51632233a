import type { Socket } from 'node:net'
import type { WebSocket } from '@fastify/websocket'
import { messageOf } from '../../base/errors.js'
import { type Frame, Outflow } from '../web/outflow.js'
import { BadRequest, MAX_ID_LENGTH } from '../web/server.js'
import type { Exchange, UiChats } from '../web/ui/chats.js'
import { DONE, KEEP_ALIVE } from '../web/ui/ui-stream.js'

const MAX_OPEN_REQUESTS = 256
const POLICY_VIOLATION = 1008

type ClientFrame = Record<string, unknown> & { requestId: string }

interface Request {
  readonly id: string
  readonly closed: AbortController
  /** Of its next chunk. Chunks are numbered as they leave, since deltas that wait are joined. */
  sequence: number
  /** Cancels its turn, if that is running. */
  stop?(): Promise<unknown>
}

function readFrame(data: string): ClientFrame | undefined {
  try {
    const frame = JSON.parse(data)
    return typeof frame.requestId === 'string' && frame.requestId.length <= MAX_ID_LENGTH ? frame : undefined
  } catch {
    return undefined
  }
}

function onTheWire({ request, ...frame }: Frame): object {
  const owner = request as Request | undefined
  return owner ? { type: 'chunk', requestId: owner.id, sequence: owner.sequence++, chunk: frame } : frame
}

/** One socket of the AI SDK's `WebSocketChatTransport`, which carries any number of requests, for any chats. */
export class AiSdkClient {
  readonly #chats: UiChats
  readonly #outflow: Outflow
  readonly #requests = new Map<string, Request>()
  /** Frames are taken one at a time, so that messages keep their order and an abort finds its request. */
  #taking: Promise<void> = Promise.resolve()
  #gone = false

  constructor(webSocket: WebSocket, socket: Socket, chats: UiChats) {
    this.#chats = chats
    this.#outflow = new Outflow(socket, (frames) => {
      for (const frame of frames) webSocket.send(JSON.stringify(onTheWire(frame)))
    })
    socket.setKeepAlive(true, 30_000)
    webSocket.on('message', (data) => {
      const frame = readFrame(String(data))
      if (!frame) return webSocket.close(POLICY_VIOLATION, 'Each frame must be JSON with a "requestId".')
      webSocket.pause()
      const taken = this.#taking.then(() => this.#take(frame))
      this.#taking = taken
      void taken.then(() => this.#taking === taken && webSocket.resume())
    })
    webSocket.on('close', () => {
      this.#gone = true
      for (const request of this.#requests.values()) this.#close(request)
    })
  }

  async #take(frame: ClientFrame): Promise<void> {
    const { requestId, type } = frame
    let request: Request | undefined
    try {
      if (type === 'abort') return await this.#abort(requestId)
      request = this.#begin(requestId)
      if (type === 'send') await this.#send(request, frame)
      else if (type === 'resume') this.#resume(request, frame)
      else throw new BadRequest('The "type" of a frame must be send, resume or abort.')
    } catch (error) {
      this.#outflow.push({ type: 'error', requestId, errorText: messageOf(error) })
      if (request) this.#close(request)
    }
  }

  #begin(id: string): Request {
    if (this.#requests.has(id)) throw new BadRequest('A request with this "requestId" is still open.')
    if (this.#requests.size >= MAX_OPEN_REQUESTS)
      throw new BadRequest(`A socket may have ${MAX_OPEN_REQUESTS} open requests at most.`)
    const request = { id, closed: new AbortController(), sequence: 0 }
    this.#requests.set(id, request)
    if (this.#gone) this.#close(request)
    return request
  }

  async #send(request: Request, frame: ClientFrame): Promise<void> {
    const chats = this.#chats
    const { chat, reader } = await chats.post({ ...Object(frame.body), ...frame }, this.#exchangeOf(request))
    request.stop = async () => chats.streams.runningTurn(chat) === reader.seq && chats.cancel(chat)
  }

  #resume(request: Request, { id }: ClientFrame): void {
    if (this.#chats.resume(this.#chats.chatNamed(id), this.#exchangeOf(request))) return
    this.#outflow.push({ type: 'no-active', requestId: request.id })
    this.#close(request)
  }

  /** Clients abort a resume whenever they begin another, so only the abort of a send means "stop". */
  async #abort(requestId: string): Promise<void> {
    const request = this.#requests.get(requestId)
    if (!request) return
    await request.stop?.()
    this.#close(request)
  }

  #exchangeOf(request: Request): Exchange {
    const outlet = (chunk: Frame): void => {
      if (chunk === KEEP_ALIVE) return
      if (chunk !== DONE) return this.#outflow.push({ ...chunk, request })
      this.#outflow.push({ type: 'end', requestId: request.id })
      this.#close(request)
    }
    return {
      closed: request.closed.signal,
      open: () => {
        this.#outflow.push({ type: 'start', requestId: request.id })
        return outlet
      },
    }
  }

  #close(request: Request): void {
    this.#requests.delete(request.id)
    request.closed.abort('closed')
  }
}
