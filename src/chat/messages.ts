// What passes between chats and conversations.
import type { Coalescing } from '../actors/link.js'
import type { Language } from './phrases/index.js'
import { appendEvent, type Outcome, type ReceivedFile, type TurnEvent } from './turn-events.js'

/** `<channel id>:<the channel's own id of the chat>`. A channel id holds no colon. */
export type Chat = string

/** The id of the built-in channel on which terminals and editors have their chats. */
export const TERMINAL = 'terminal'

export const chatOf = (channelId: string, localId: string): Chat => `${channelId}:${localId}`
export const channelOf = (chat: Chat): string => chat.slice(0, chat.indexOf(':'))
export const localIdOf = (chat: Chat): string => chat.slice(chat.indexOf(':') + 1)

export interface Sender {
  /** Unique over all channels. */
  id: string
  /** `guest` is someone admitted only by `"*"`; `member` is admitted by name. */
  role: 'owner' | 'member' | 'guest'
  label?: string
  /** Their other ids on their platform, by which they may be admitted or shut out. */
  aliases?: string[]
}

/** How a message from a person's phone becomes a turn. One from a program has none, and is a turn by itself at once. */
export interface Pacing {
  /** It waits `quietMs` for more from its sender, and up to `max` of those become one prompt. */
  merge?: { quietMs: number; max: number }
  /** Set if it looks like a piece of a long paste: what stood between it and the next piece. */
  joint?: string
  rateLimit?: RateLimit
  /** It joins its sender's running turn, where the agent can take that. */
  steer?: boolean
}

export interface LostFile {
  name: string
  why: 'too-large' | 'unavailable' | 'expired'
}

/** Turns for one sender. */
export interface RateLimit {
  max: number
  windowMs: number
}

/** An option of a question or, without one, any words. */
export interface NamedAnswer {
  questionId: string
  optionId?: string
  text?: string
}

/** A message as a channel hands it in. */
export interface NewMessage {
  chat: Chat
  /** What replies name in `replyTo`. */
  id: string
  /** A second message of the chat with this key is the same one, delivered again. */
  key: string
  /** Another such mark. */
  fingerprint?: string
  sender: Sender
  text: string
  /** The text that it replies to. */
  quote?: string
  /** When it was sent, where the platform says. */
  sentAt?: number
  inGroup?: boolean
  /** A question that was still on its way to the chat, and that this therefore does not answer. */
  unseenQuestion?: string
  /** It answers this question or is refused, and is never a prompt or a command. */
  answers?: Omit<NamedAnswer, 'text'>
  /** Counts as `/` before the name of a command. */
  commandPrefix?: string
  pacing?: Pacing
  files?: ReceivedFile[]
  /** Files that its channel has yet to fetch, in that channel's own terms. It is not run until then. */
  unfetched?: unknown[]
  lostFiles?: LostFile[]
  /** What was said before the chat came to us. Only its first message passes this on. */
  preamble?: string
  /** Made by a button, so no part of the chat's visible history. */
  silent?: boolean
  /** Its words answer no question: a script cannot have seen one, and a terminal would have named it. */
  scripted?: boolean
  /** Set on the run of a schedule: when it was due. */
  scheduledAt?: number
  /** The chat has been shown the heading of this run. */
  announced?: boolean
}

export interface Command {
  name: string
  argument: string
  /** Handled at once, even during a turn. */
  urgent: boolean
}

export interface StoredMessage extends NewMessage {
  /** Its place in the order of arrival. */
  seq: number
  receivedAt: number
  language: Language
  command?: Command
}

export interface Receipt {
  seq: number
  /** It had been stored before, and is not run again. */
  duplicate: boolean
}

/** Set on what a chat is shown of a turn that another chat of its conversation asked for. */
export interface Origin {
  chat: Chat
  sender?: string
  prompt: string
}

export type ReplyBody =
  /** The one end of one or more messages. `note` is our own line: a command's answer, or why the turn ended so. */
  | { kind: 'answer'; to: Addressee[]; outcome: Outcome; events: TurnEvent[]; note?: string; from?: Origin }
  /** A message by itself: from the agent, between turns or `during` one, or from the operator. A `copy` was meant for another chat. */
  | { kind: 'unprompted'; events: TurnEvent[]; during?: number; copy?: true }
  | { kind: 'notice'; note: string; to?: Addressee[] }

export type Addressee = Pick<StoredMessage, 'seq' | 'id' | 'silent'>

export const addresseesOf = (messages: readonly StoredMessage[]): Addressee[] =>
  messages.map(({ seq, id, silent }) => (silent ? { seq, id, silent } : { seq, id }))

/** A reply is in the store before a channel sees it, and stays in the outbox until the channel has delivered it. */
export type Reply = ReplyBody & { seq: number; chat: Chat; at: number }
export type Answer = Extract<Reply, { kind: 'answer' }>

/** What a chat wants to see of a turn, besides the answer. */
export interface Show {
  thoughts: boolean
  tools: boolean
}

/** What a channel is told. A turn goes by the `seq` of its first message, and may be announced again to be replayed. */
export type ChatOutput =
  | { type: 'turn-started'; chat: Chat; turn: number; to: Addressee[]; language: Language; show: Show; from?: Origin }
  | { type: 'events'; chat: Chat; turn: number; events: TurnEvent[] }
  | { type: 'reply'; chat: Chat; reply: Reply }

/** A chat's events cross to its channel as one message, however many pile up. */
export const outputCoalescing: Coalescing<ChatOutput> = {
  keyOf: (output) => output.chat,
  absorb(waiting, next) {
    if (waiting.type !== 'events' || next.type !== 'events' || waiting.turn !== next.turn) return false
    for (const event of next.events) appendEvent(waiting.events, event)
    return true
  },
}
