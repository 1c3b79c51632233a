import type { Chat, ChatOutput, Reply } from '../../chat/messages.js'
import type { ChannelContext } from '../contract.js'
import type { FileLinks } from '../web/files.js'
import type { Frame } from '../web/outflow.js'
import type { Client } from './client.js'
import { questionFrame, replyFrames, TurnFrames } from './frames.js'

/** The sockets of each chat. A reply that finds none stays in the outbox for the next to connect. */
export class Rooms {
  readonly #context: ChannelContext
  readonly #links: FileLinks
  readonly #clients = new Map<Chat, Set<Client>>()
  readonly #turns = new Map<Chat, { turn: number; frames: TurnFrames }>()

  constructor(context: ChannelContext, links: FileLinks) {
    this.#links = links
    this.#context = context
  }

  get everyone(): Client[] {
    return [...this.#clients.values()].flatMap((clients) => [...clients])
  }

  join(chat: Chat, client: Client, missed: Reply[]): void {
    this.#clients.set(chat, (this.#clients.get(chat) ?? new Set()).add(client))
    for (const reply of missed) this.#deliver(reply, [client])
    const question = this.#turns.get(chat)?.frames.openQuestion
    if (question) client.send(questionFrame(question))
  }

  leave(chat: Chat, client: Client): void {
    const clients = this.#clients.get(chat)
    clients?.delete(client)
    if (clients?.size === 0) this.#clients.delete(chat)
  }

  show(output: ChatOutput): void {
    const { chat } = output
    switch (output.type) {
      case 'turn-started':
        this.#turns.set(chat, { turn: output.turn, frames: new TurnFrames(output.show) })
        return this.#broadcast(chat, [...(output.from ? [{ type: 'prompt', ...output.from }] : []), { type: 'typing' }])
      case 'events':
        return this.#broadcast(chat, this.#turns.get(chat)?.frames.of(output.events) ?? [])
      case 'reply': {
        const { reply } = output
        if (reply.kind === 'answer' && reply.to[0]?.seq === this.#turns.get(chat)?.turn) this.#turns.delete(chat)
        return this.#deliver(reply, this.#clients.get(chat) ?? [])
      }
    }
  }

  #broadcast(chat: Chat, frames: Frame[]): void {
    for (const client of this.#clients.get(chat) ?? []) for (const frame of frames) client.send(frame)
  }

  #deliver(reply: Reply, clients: Iterable<Client>): void {
    const frames = replyFrames(reply, this.#links)
    const delivered = (): void => this.#context.markDelivered(reply)
    for (const client of clients) {
      for (const frame of frames) client.send(frame, frame === frames.at(-1) ? delivered : undefined)
    }
  }
}
