import { codeOf, messageOf } from '../../base/errors.js'
import { shorten } from '../../base/text.js'
import { SECOND } from '../../base/time.js'
import { chatOf, type NewMessage, type Pacing } from '../../chat/messages.js'
import type { ChannelContext } from '../contract.js'
import { Albums } from './albums.js'
import { commandBehind } from './buttons.js'
import type { ButtonPress, Connector, IncomingMessage } from './connector.js'
import type { Delivery } from './delivery/delivery.js'
import { OverallPace } from './delivery/overall-pace.js'
import type { Doorkeeper } from './doorkeeper.js'
import type { Downloads } from './downloads.js'
import type { MessagingSettings } from './settings.js'

/** How long the next piece of a paste, or the words that go with a file, are waited for. */
const FOLLOW_UP_MS = 3 * SECOND
const MAX_QUOTE_LENGTH = 4000

/** From a platform's messages to the inbox: only those of admitted people, and each of them once. */
export class Intake {
  readonly #context: ChannelContext<MessagingSettings>
  readonly #connector: Connector
  readonly #doorkeeper: Doorkeeper
  readonly #delivery: Delivery
  readonly #downloads: Downloads
  /** Apart from the pace of replies, which marks must not hold up. */
  readonly #markPace: OverallPace
  /** Who is in the middle of a paste, whose later pieces do not mention us. */
  readonly #pasting = new Map<string, NodeJS.Timeout>()
  readonly #albums = new Albums()

  constructor(
    context: ChannelContext<MessagingSettings>,
    connector: Connector,
    doorkeeper: Doorkeeper,
    delivery: Delivery,
    downloads: Downloads,
  ) {
    this.#downloads = downloads
    this.#context = context
    this.#connector = connector
    this.#doorkeeper = doorkeeper
    this.#delivery = delivery
    this.#markPace = new OverallPace(connector.capabilities.pace.overallPerSecond)
  }

  /** Resolves once all are on disk. They are admitted one by one, since one may pair the sender of the next. */
  async receive(batch: IncomingMessage[]): Promise<void> {
    const admitted: [IncomingMessage, NewMessage][] = []
    const ofAlbums = this.#albums.partsIn(batch)
    for (const incoming of batch) {
      const message = await this.#admit(ofAlbums.has(incoming) ? { ...incoming, group: { addressed: true } } : incoming)
      if (message) admitted.push([incoming, message])
    }
    await Promise.all(admitted.map(([incoming, message]) => this.#store(incoming, message)))
  }

  async press({ id, chat: localChat, sender: from, value }: ButtonPress): Promise<string | undefined> {
    const sender = await this.#doorkeeper.admit(from)
    const text = commandBehind(value)
    if (!sender || !text) return undefined
    const chat = chatOf(this.#context.id, localChat)
    const { seq, duplicate } = await this.#context.submit({ chat, id, key: `press ${id}`, sender, text, silent: true })
    return duplicate ? undefined : this.#delivery.answerToPress(seq)
  }

  async #admit(incoming: IncomingMessage): Promise<NewMessage | undefined> {
    const { id: channelId, settings } = this.#context
    const { id, fingerprint, quote, sentAt, group, attachments = [] } = incoming
    const paster = `${incoming.chat} ${incoming.sender.id}`
    if (group && !group.addressed && settings.groupRequireMention && !this.#pasting.has(paster)) return undefined
    const code = this.#pairingCodeIn(incoming.text)
    const sender = await this.#doorkeeper.admit(incoming.sender, code)
    const text = code ? '/pair' : incoming.text.trim() && incoming.text
    if (!sender) return undefined
    if (group) this.#notePasting(paster, this.#looksCut(incoming))
    return {
      chat: chatOf(channelId, incoming.chat),
      id,
      key: id,
      fingerprint,
      sender,
      // A bare mention is someone wondering what we are.
      text: text || (quote || attachments.length > 0 ? '' : '/help'),
      unfetched: attachments.length > 0 ? attachments : undefined,
      unseenQuestion: this.#delivery.unsentQuestionIn(chatOf(channelId, incoming.chat)),
      quote: quote && shorten(quote, MAX_QUOTE_LENGTH),
      sentAt,
      inGroup: Boolean(group),
      commandPrefix: settings.channelCommandPrefix,
      pacing: this.#pacingOf(incoming),
    }
  }

  async #store(incoming: IncomingMessage, message: NewMessage): Promise<void> {
    const { submit, log } = this.#context
    try {
      const { seq, duplicate } = await submit(message)
      if (duplicate) return
      if (message.unfetched) this.#downloads.add({ ...message, seq })
    } catch (error) {
      // Left unconfirmed, it would come again and again, and hold up everyone else's.
      if (codeOf(error) !== 'QUEUE_FULL') throw error
      return this.#delivery.tell(message.chat, { type: 'trouble', trouble: 'queueFull' })
    }
    this.#delivery.tell(message.chat, { type: 'heard', message })
    this.#markReceived(incoming).catch((error) => log.debug(messageOf(error)))
  }

  async #markReceived({ chat, id }: IncomingMessage): Promise<void> {
    if (!this.#connector.markReceived) return
    await this.#markPace.take()
    await this.#connector.markReceived(chat, id)
  }

  #notePasting(paster: string, goesOn: boolean): void {
    clearTimeout(this.#pasting.get(paster))
    this.#pasting.delete(paster)
    if (goesOn)
      this.#pasting.set(
        paster,
        setTimeout(() => this.#pasting.delete(paster), FOLLOW_UP_MS),
      )
  }

  #pairingCodeIn(text: string): string | undefined {
    const [, prefix, code] =
      /^(\S{1,8}?)pair\s+([\w -]{1,40})$/i.exec(text.slice(0, 100).normalize('NFKC').trim()) ?? []
    const isCommand = prefix === '/' || prefix === this.#context.settings.channelCommandPrefix
    return isCommand ? code?.replace(/[ -]/g, '').toUpperCase() : undefined
  }

  #looksCut({ text, sentLength = text.length }: IncomingMessage): boolean {
    return sentLength >= (this.#connector.capabilities.pasteCutLength ?? Number.POSITIVE_INFINITY)
  }

  #pacingOf(incoming: IncomingMessage): Pacing {
    const { text, sentLength = text.length, attachments = [] } = incoming
    const {
      mergeDebounceMs,
      maxMergeMessages: max,
      rateLimitMax,
      rateLimitWindowMs,
      steerWhileBusy,
    } = this.#context.settings
    const rateLimit = rateLimitMax > 0 ? { max: rateLimitMax, windowMs: rateLimitWindowMs } : undefined
    const cut = this.#looksCut(incoming)
    const steer = (steerWhileBusy && !cut) || undefined
    if (mergeDebounceMs === 0) return { rateLimit, steer }
    const expectsMore = cut || (attachments.some(({ kind }) => kind !== 'voice') && !text.trim())
    // An app cuts at the last line break that fits, and drops it; only without one does it fill the message.
    const joint = sentLength >= this.#connector.capabilities.maxText.length || /\s$/.test(text) ? '' : '\n'
    return {
      merge: { quietMs: Math.max(mergeDebounceMs, expectsMore ? FOLLOW_UP_MS : 0), max },
      joint: cut ? joint : undefined,
      rateLimit,
      steer,
    }
  }
}
