import type { Readable } from 'node:stream'
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk'
import { GatewayError } from '../../base/errors.js'
import type { AgentPipe } from '../transport.js'

export const MAX_LINE_LENGTH = 128 * 2 ** 20
const MAX_DEPTH = 100

export interface TextChunk {
  type: 'text' | 'thought'
  text: string
}

export interface WireListener {
  onText(sessionId: string, chunk: TextChunk): void
  onJunk(line: string): void
}

interface MaybeChunk {
  method?: unknown
  params?: {
    sessionId?: unknown
    update?: { sessionUpdate?: unknown; content?: { type?: unknown; text?: unknown }; _meta?: { usage?: unknown } }
  }
}

/** What is nested without end would overflow the stack when it is stored, and take its thread down. Works in place. */
function flattened(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (depth === MAX_DEPTH) return `[nested more than ${MAX_DEPTH} deep]`
  const fields = value as Record<string, unknown>
  for (const key of Object.keys(fields)) fields[key] = flattened(fields[key], depth + 1)
  return value
}

/**
 * Newline-delimited JSON between an agent and the SDK.
 *
 * Chunks of text are nearly all that an agent sends, and the SDK would spend five times more on each than parsing
 * does, so they are joined here and go straight to the listener. They cannot overtake anything: lines are taken only
 * while the SDK is asking for its next message, which it does once the one before has taken effect.
 */
export class Wire implements Stream {
  readonly readable: ReadableStream<AnyMessage>
  readonly writable: WritableStream<AnyMessage>
  readonly #stdout: Readable
  readonly #listener: WireListener
  #joined = new Map<string, TextChunk>()
  /** Set while the SDK waits for a message. */
  #reader: ReadableStreamDefaultController<AnyMessage> | undefined
  #lines: string[] = []
  #next = 0
  #unfinished = ''
  #end: Error | undefined

  constructor({ stdin, stdout }: AgentPipe, listener: WireListener) {
    this.#stdout = stdout
    this.#listener = listener
    this.writable = new WritableStream({ write: (message) => void stdin.write(`${JSON.stringify(message)}\n`) })
    this.readable = new ReadableStream(
      {
        pull: (reader) => {
          this.#reader = reader
          this.#advance()
        },
        cancel: () => {
          this.#reader = undefined
        },
      },
      { highWaterMark: 0 },
    )
    stdout.setEncoding('utf8')
    stdout.on('data', (data: string) => this.#onData(data))
    stdout.on('close', () => {
      this.#end ??= new Error('The agent closed its output.')
      this.#lines.push(this.#unfinished)
      this.#advance()
    })
  }

  #onData(data: string): void {
    const lines = data.split('\n')
    lines[0] = this.#unfinished + lines[0]
    this.#unfinished = lines.pop() ?? ''
    if (this.#unfinished.length > MAX_LINE_LENGTH) {
      this.#end = new GatewayError('AGENT_LINE_TOO_LONG', 'The agent sent a message of more than 128 MiB.')
      this.#unfinished = ''
      this.#stdout.destroy()
    }
    this.#lines = this.#next < this.#lines.length ? this.#lines.slice(this.#next).concat(lines) : lines
    this.#next = 0
    this.#advance()
    if (this.#next < this.#lines.length) this.#stdout.pause()
  }

  #advance(): void {
    const reader = this.#reader
    if (!reader) return
    const message = this.#nextForSdk()
    this.#flushText()
    if (message || this.#end) this.#reader = undefined
    if (message) reader.enqueue(message)
    else if (this.#end) reader.error(this.#end)
    else this.#stdout.resume()
  }

  #nextForSdk(): AnyMessage | undefined {
    while (this.#next < this.#lines.length) {
      const message = this.#parse(this.#lines[this.#next++] as string)
      if (message && !this.#takeText(message)) return flattened(message) as AnyMessage
    }
    return undefined
  }

  #parse(line: string): MaybeChunk | undefined {
    // Something printed without a newline must not cost the message that follows it.
    const start = line.startsWith('{') ? 0 : line.indexOf('{"jsonrpc"')
    try {
      return JSON.parse(start > 0 ? line.slice(start) : line) as MaybeChunk
    } catch {
      if (line.trim()) this.#listener.onJunk(line)
      return undefined
    }
  }

  #takeText({ method, params }: MaybeChunk): boolean {
    if (method !== 'session/update' || typeof params?.sessionId !== 'string') return false
    const kind = params.update?.sessionUpdate
    const content = params.update?.content
    const type = kind === 'agent_message_chunk' ? 'text' : kind === 'agent_thought_chunk' ? 'thought' : undefined
    if (!type || content?.type !== 'text' || typeof content.text !== 'string') return false
    // Joining would lose the token count.
    if (type === 'text' && params.update?._meta?.usage) return false

    const earlier = this.#joined.get(params.sessionId)
    if (earlier?.type === type) {
      earlier.text += content.text
    } else {
      if (earlier) this.#listener.onText(params.sessionId, earlier)
      this.#joined.set(params.sessionId, { type, text: content.text })
    }
    return true
  }

  #flushText(): void {
    for (const [sessionId, chunk] of this.#joined) this.#listener.onText(sessionId, chunk)
    // Not `clear`, whose garbage only a full collection frees.
    if (this.#joined.size > 0) this.#joined = new Map()
  }
}
