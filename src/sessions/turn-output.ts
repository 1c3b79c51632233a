import { messageOf } from '../base/errors.js'
import { addresseesOf, type Show, type StoredMessage } from '../chat/messages.js'
import { Transcript } from '../chat/transcript.js'
import { appendEvent, type TurnEvent } from '../chat/turn-events.js'
import type { Surroundings } from './surroundings.js'
import { WholeCharacters } from './whole-characters.js'

export const MAX_ANSWER_LENGTH = 64 * 2 ** 20
const FIRST_CHECKPOINT_MS = 200
const CHECKPOINT_MS = 1000

/** Where a turn's events go: to its chat at once, into its transcript, and now and then to the store in case of a crash. */
export class TurnOutput {
  readonly transcript = new Transcript()
  readonly #around: Surroundings
  readonly #messages: StoredMessage[]
  readonly #show: Show
  readonly #first: StoredMessage
  readonly #characters = { text: new WholeCharacters(), thought: new WholeCharacters() }
  #length = 0
  #unsaved: TurnEvent[] = []
  #checkpointMs = FIRST_CHECKPOINT_MS
  #timer: NodeJS.Timeout | undefined

  constructor(around: Surroundings, messages: StoredMessage[], show: Show) {
    this.#show = show
    this.#around = around
    this.#messages = messages
    this.#first = messages[0] as StoredMessage
  }

  get isFull(): boolean {
    return this.#length > MAX_ANSWER_LENGTH
  }

  /** Tells the channel of the turn and of all that it has produced so far. */
  announce(): void {
    const { chat, seq: turn, language } = this.#first
    const { events } = this.transcript
    this.#around.show({
      type: 'turn-started',
      chat,
      turn,
      to: addresseesOf(this.#messages),
      language,
      show: this.#show,
    })
    if (events.length > 0) this.#around.show({ type: 'events', chat, turn, events: [...events] })
  }

  add(event: TurnEvent): void {
    if (event.type === 'text' || event.type === 'thought') {
      const text = this.isFull ? '' : this.#characters[event.type].take(event.text)
      this.#length += text.length
      if (text) this.#record({ type: event.type, text })
    } else {
      this.#record(event)
    }
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  #record(event: TurnEvent): void {
    this.#around.show({ type: 'events', chat: this.#first.chat, turn: this.#first.seq, events: [event] })
    this.transcript.add(event)
    appendEvent(this.#unsaved, event)
    this.#timer ??= setTimeout(() => this.#checkpoint(), this.#checkpointMs)
  }

  #checkpoint(): void {
    const { store, conversation, log } = this.#around
    store.inbox.checkpoint(conversation, this.#unsaved).catch((error) => log.warn(messageOf(error)))
    this.#unsaved = []
    this.#checkpointMs = CHECKPOINT_MS
    this.#timer = undefined
  }
}
