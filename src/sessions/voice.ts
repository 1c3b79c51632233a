import { messageOf } from '../base/errors.js'
import { excerpt } from '../base/text.js'
import { addresseesOf, type Chat, type Reply, type ReplyBody, type StoredMessage } from '../chat/messages.js'
import { type Phrases, phrases } from '../chat/phrases/index.js'
import { type Finish, type Finished, repliesOf } from '../store/inbox.js'
import type { Surroundings } from './surroundings.js'

/** One of our own lines, in whichever language its reader uses. */
export type Line = (say: Phrases) => string

const HEADING_LENGTH = 120

const noticeOf = (about: StoredMessage, note: string): ReplyBody => ({
  kind: 'notice',
  note,
  to: addresseesOf([about]),
})

/** How a conversation speaks: first to the store, then to the channel. */
export class Voice {
  readonly #around: Surroundings

  constructor(around: Surroundings) {
    this.#around = around
  }

  async finish(finish: Omit<Finish, 'conversation'>, sessionOpen: boolean): Promise<Finished> {
    const finished = await this.#around.finish({ ...finish, conversation: this.#around.conversation }, sessionOpen)
    for (const reply of repliesOf(finish, finished)) this.pass(reply)
    return finished
  }

  notice(about: StoredMessage, line: Line): void {
    this.say(about.chat, noticeOf(about, line(phrases[about.language])))
  }

  /** Shows the heading of a scheduled run. */
  async announce(run: StoredMessage): Promise<void> {
    const { store, conversation } = this.#around
    const heading = noticeOf(run, excerpt(run.text, HEADING_LENGTH))
    for (const reply of await store.inbox.announce(conversation, run, heading)) this.pass(reply)
  }

  say(chat: Chat, body: ReplyBody): void {
    this.post(chat, body).catch((error) =>
      this.#around.log.error(`A line for ${chat} could not be stored. ${messageOf(error)}`),
    )
  }

  /** Resolves once it is stored. */
  async post(chat: Chat, body: ReplyBody): Promise<void> {
    for (const reply of await this.#around.store.outbox.post(this.#around.conversation, chat, body)) this.pass(reply)
  }

  /** Channels know a reply that they have had before. */
  pass(reply: Reply): void {
    this.#around.show({ type: 'reply', chat: reply.chat, reply })
  }
}
