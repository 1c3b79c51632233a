import { messageOf } from '../../base/errors.js'
import type { Log } from '../../base/log.js'
import type { Api } from './api.js'
import type { Bookmark } from './bookmark.js'

const TICKET_LIFETIME_MS = 600_000
const STATUS = { typing: 1, cancel: 2 }

/** The typing sign. It is a courtesy, so its failures are only logged. */
export class Typing {
  readonly #api: Api
  readonly #bookmark: Bookmark
  readonly #log: Log
  readonly #tickets = new Map<string, { ticket: string | undefined; expiresAt: number }>()
  readonly #lastChange = new Map<string, Promise<void>>()
  readonly #shownTo = new Set<string>()

  constructor(api: Api, bookmark: Bookmark, log: Log) {
    this.#api = api
    this.#bookmark = bookmark
    this.#log = log
  }

  /** Changes go out in order: a cancel that overtook its start would leave the sign on. */
  set(user: string, typing: boolean): Promise<void> {
    if (typing) this.#shownTo.add(user)
    else this.#shownTo.delete(user)
    const change = (this.#lastChange.get(user) ?? Promise.resolve())
      .then(() => this.#send(user, typing))
      .catch((error: unknown) => this.#log.debug('Could not set the typing sign', { cause: messageOf(error) }))
    this.#lastChange.set(user, change)
    return change
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.#shownTo].map((user) => this.set(user, false)))
  }

  async #send(user: string, typing: boolean): Promise<void> {
    const status = typing ? STATUS.typing : STATUS.cancel
    const sendWith = async (ticket: string | undefined): Promise<void> => {
      if (ticket) await this.#api.call('sendtyping', { body: { ilink_user_id: user, typing_ticket: ticket, status } })
    }
    const sendWithNewTicket = async (): Promise<void> => sendWith(await this.#fetchTicket(user))
    const kept = this.#tickets.get(user)
    // No lifetime is published, so a ticket can die before we expect it to.
    return kept && kept.expiresAt > Date.now() ? sendWith(kept.ticket).catch(sendWithNewTicket) : sendWithNewTicket()
  }

  async #fetchTicket(user: string): Promise<string | undefined> {
    const body = { ilink_user_id: user, context_token: this.#bookmark.contextTokenOf(user) }
    const { typing_ticket: ticket } = await this.#api.call('getconfig', { body })
    this.#tickets.set(user, { ticket, expiresAt: Date.now() + TICKET_LIFETIME_MS })
    return ticket
  }
}
