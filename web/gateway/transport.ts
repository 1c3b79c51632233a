import { DefaultChatTransport, isToolUIPart, type UIMessageChunk } from 'ai'
import type { Message } from '../conversation/messages.js'
import { below, callGateway } from './access.js'
import { boot } from './boot.js'

const FIRST_SIGN_PATIENCE_MS = 1000

/** The gateway has the history. Of an answer that goes on after an approval, it needs only the state of the tools. */
function essenceOf(message: Message): object {
  if (message.role === 'user') return message
  const tools = message.parts.filter(isToolUIPart)
  return {
    ...message,
    parts: tools.map(({ type, toolCallId, state, approval }) => ({ type, toolCallId, state, approval })),
  }
}

/** `ai` 6 drops the name of a streamed file, but keeps its provider metadata. */
const keepingFileNames = () =>
  new TransformStream<UIMessageChunk & { filename?: string }, UIMessageChunk>({
    transform: (chunk, stream) =>
      stream.enqueue(
        chunk.type === 'file' ? { ...chunk, providerMetadata: { gateway: { filename: chunk.filename } } } : chunk,
      ),
  })

export class GatewayTransport extends DefaultChatTransport<Message> {
  readonly #onStored: (message: Message) => void

  constructor(onStored: (message: Message) => void) {
    super({
      api: boot.chatPath,
      fetch: callGateway,
      prepareSendMessagesRequest: ({ id, messages }) => ({ body: { id, messages: messages.slice(-1).map(essenceOf) } }),
      prepareReconnectToStreamRequest: ({ id }) => ({ api: below(boot.chatPath, id, 'stream') }),
    })
    this.#onStored = onStored
  }

  protected override processResponseStream(body: ReadableStream<Uint8Array>): ReadableStream<UIMessageChunk> {
    return super.processResponseStream(body).pipeThrough(keepingFileNames())
  }

  override async sendMessages(
    options: Parameters<DefaultChatTransport<Message>['sendMessages']>[0],
  ): Promise<ReadableStream<UIMessageChunk>> {
    const stream = await super.sendMessages(options)
    this.#onStored(options.messages.at(-1) as Message)
    return stream
  }

  /**
   * Posts a message without following its answer, as a browser has only six connections to a host.
   * Says whether it is known to wait in the queue; a command, say, may have been answered at once.
   */
  async postAside(chatId: string, message: Message): Promise<boolean> {
    const connection = new AbortController()
    const stream = await this.sendMessages({
      chatId,
      messages: [message],
      trigger: 'submit-message',
      messageId: undefined,
      abortSignal: connection.signal,
    })
    const patience = setTimeout(() => connection.abort(), FIRST_SIGN_PATIENCE_MS)
    const sign = await firstSignIn(stream).catch(() => undefined)
    clearTimeout(patience)
    connection.abort()
    return sign === 'data-notice'
  }
}

async function firstSignIn(stream: ReadableStream<UIMessageChunk>): Promise<string | undefined> {
  const reader = stream.getReader()
  for (;;) {
    const type = (await reader.read()).value?.type
    if (type !== 'start' && type !== 'start-step') return type
  }
}
