// The contract between a messaging platform and the gateway. A connector only translates. Access control, queueing,
// formatting, pacing and retries are written once, against what it declares here.
import type { Agent } from 'node:http'
import type { Log } from '../../base/log.js'
import type { Format } from '../../markup/types.js'

/** The default export of a connector's module. */
export interface Platform<Settings = Record<string, unknown>> {
  /** Reads the stored login, if there is one, without using the network. Without one it fails with `needs-login`. */
  open(context: ConnectorContext<Settings>): Promise<Connector>
  /** For a platform that is linked by a scan. Stores the new login, and leaves the old one whole until then. */
  login?(context: PlatformContext<Settings>, operator: Operator): Promise<void>
}

export interface Connector {
  readonly capabilities: Capabilities
  /** Identifies the account, and is no secret. One process at a time runs a connector for it. */
  readonly account: string
  /** The user id that owns the account by the platform's own word, such as whoever scanned the code. */
  readonly owner?: string
  /**
   * Tries the credentials with a call that receives, confirms and changes nothing, as another process may be running
   * the account. Called without `run`. Resolves with the account's name for a person, or with nothing if it cannot tell.
   */
  verify?(): Promise<string | undefined>
  /**
   * Connects and receives until `context.signal` aborts. It rides out what it expects, such as a dropped poll.
   * `needs-login` and `needs-operator` stop the channel; any other error crashes it, and it is restarted.
   * The methods below are called only while it has reported itself online.
   */
  run(): Promise<void>
  /** Makes one attempt, within a deadline. */
  send(chat: string, message: OutgoingMessage): Promise<Sent>
  /** Required with `capabilities.live`. Shows the answer so far, and returns a handle for the next call. */
  showLive?(chat: string, frame: LiveFrame): Promise<string>
  /** Required with `capabilities.buttons`. Replaces a question that was sent with `text`, without its buttons. */
  closeQuestion?(chat: string, messageId: string, text: string): Promise<void>
  /** Required with `capabilities.typing`. */
  setTyping?(chat: string, typing: boolean): Promise<void>
  /**
   * Fetches an attachment by its `ref`, and streams its plain bytes into a new file. It may be called hours later, by
   * a restarted connector. It fails with `too-large` past `maxBytes`, and with `refused` if it is expired or damaged.
   */
  download?(ref: unknown, into: { path: string; maxBytes: number }): Promise<Downloaded>
  /** Required with `capabilities.maxFileBytes`. Makes one attempt, streaming the file from the disk. */
  sendFile?(chat: string, file: OutgoingFile): Promise<Sent>
  /** Marks a user's message as taken, where the platform has a custom for that. */
  markReceived?(chat: string, messageId: string): Promise<void>
  /** For chats that share their rate limit, as the topics of one group do: the same string for all of them. */
  paceKeyOf?(chat: string): string
  /** Turns a user id as people type it in the config into the form of `Sender.id`. */
  normalizeUserId?(typed: string): string
}

export interface Capabilities extends Format {
  /** The least time between two sends to a chat, and the most calls a second over all chats. */
  pace: { chatMs: number; groupMs: number; overallPerSecond?: number }
  /** An answer can be shown while it grows. `refreshMs` is for a preview that fades unless it is shown again. */
  live?: { chatMs: number; groupMs: number; refreshMs?: number }
  buttons?: boolean
  /** The typing sign fades unless it is set again this often. */
  typing?: { repeatMs: number }
  /** After each message of a user the platform takes only this many sends, and only for this long. */
  sendBudget?: { sends: number; windowMs: number }
  /** The largest file that it sends. */
  maxFileBytes?: number
  /** The platform's apps cut a long paste into messages, of which all but the last are at least this long. */
  pasteCutLength?: number
}

export interface PlatformContext<Settings> {
  readonly channelId: string
  readonly settings: Settings
  /** This channel's folder for logins and cursors, unless its settings name another. It may not exist yet. */
  readonly directory: string
  readonly log: Log
  /** Aborts when the channel or the login is to stop. */
  readonly signal: AbortSignal
  /** The agent to make every request and socket to `url` with, so that it goes through the proxy, if there is one. */
  agentFor(url: string): Agent
  /** Keeps a credential that the config does not hold out of every log. */
  addSecret(secret: string): void
}

export interface ConnectorContext<Settings> extends PlatformContext<Settings> {
  /** For a platform's command menu. Names have no slash. */
  readonly commands: readonly { name: string; description: string }[]
  /** Resolves once the messages are on disk, and only then may the platform be told that we have them. */
  receive(messages: IncomingMessage[]): Promise<void>
  /** Resolves with a short line to show to whoever pressed, if there is one. */
  press(press: ButtonPress): Promise<string | undefined>
  /** The text of an earlier message of the chat, ours or a user's, by its platform id. */
  recall(chat: string, messageId: string): Promise<string | undefined>
  /** What `status` shows. `detail` says what is wrong and what to do. */
  report(state: 'online' | 'offline', detail?: string): void
}

export interface Sender {
  id: string
  /** Other ids of the same person. Whoever is admitted under any of them is admitted. */
  aliases?: string[]
  name?: string
}

export interface IncomingMessage {
  /** The platform's id, unique within the chat. A message whose id has been seen is not run again. */
  id: string
  /** A second mark of the same message, for a platform that sends copies under new ids. */
  fingerprint?: string
  /** Each topic or thread is a chat of its own. The connector gets this string back, and may put in it what it needs. */
  chat: string
  sender: Sender
  /** Without our own mention. A voice message's transcript is its text, and it then has no attachment. */
  text: string
  /** The length of the text as it was sent, where that differs. */
  sentLength?: number
  /** When the user sent it, in milliseconds. */
  sentAt: number
  /** Set in a group. `addressed` means that it mentions us, replies to us or is a command meant for us. */
  group?: { addressed: boolean }
  /** The text that it replies to. */
  quote?: string
  attachments?: IncomingAttachment[]
}

export interface IncomingAttachment {
  kind: 'image' | 'voice' | 'video' | 'file'
  name?: string
  mediaType?: string
  /** All that `download` needs, as JSON. Without it, the chat is told that this cannot be fetched. */
  ref?: unknown
}

/** What the download has shown or changed, as when a voice note has been turned into WAV. */
export interface Downloaded {
  mediaType?: string
}

export interface OutgoingFile {
  /** As `OutgoingMessage.key`. */
  key: string
  path: string
  name: string
  mediaType: string
  /** In bytes, and within `capabilities.maxFileBytes`. */
  size: number
}

export interface ButtonPress {
  /** Unique for each press, and the same when the platform delivers it again. */
  id: string
  chat: string
  sender: Sender
  /** The `value` of the button. */
  value: string
}

export interface OutgoingMessage {
  /** The same for every attempt at this message, also after a restart: at most 40 letters, digits and dashes. */
  key: string
  /** In `capabilities.markup` and within `capabilities.maxText`, or with `plain` to be shown exactly as it is. */
  text: string
  plain?: boolean
  /** A `value` has at most 48 ASCII characters. */
  buttons?: { label: string; value: string }[]
  /** The handle of a live message, which this one takes the place of. If that is gone, send this one anew. */
  replaces?: string
  /** The key of that live message's frames. It is set even if the first may have arrived without giving a handle. */
  liveKey?: string
}

export interface Sent {
  /** The platform's id of the message, where it gives one. */
  messageId?: string
}

export interface LiveFrame {
  /** As `OutgoingMessage.key`; the same for all frames of one live message. */
  key: string
  /** What the call before returned. It is stored, so it must be of use to a restarted connector too. */
  handle?: string
  /** In `capabilities.markup`. Either may be empty, and together they are within `capabilities.maxText`. */
  text: string
  progress: string
}

/** The person at a login. */
export interface Operator {
  show(step: LoginStep): void
  /** Asks for the digits that the phone shows. */
  askDigits(wrongBefore: boolean): Promise<string>
}

export type LoginStep =
  /** To be drawn as a QR code. */
  | { type: 'qr'; content: string }
  /** To be typed into the phone. */
  | { type: 'pairing-code'; code: string }
  | { type: 'scanned' }

/** Failures, sorted by what to do next. */
export type Failure =
  /** It may pass, and a send may or may not have arrived. */
  | { type: 'retry' }
  | { type: 'rate-limited'; retryAfterMs: number }
  /** The platform cannot read the markup, so the same goes out as plain text. */
  | { type: 'bad-markup' }
  /** Nothing more goes to this chat until its user writes again. */
  | { type: 'wait-for-user' }
  /** The platform will not take this message. */
  | { type: 'refused' }
  | { type: 'too-large' }
  | { type: 'needs-login' }
  /** Only the operator can fix it, as with a revoked token. The message says how. */
  | { type: 'needs-operator' }

/** Any error with a `failure` property counts as one; any other error of a send counts as `retry`. */
export class PlatformError extends Error {
  readonly failure: Failure

  constructor(failure: Failure, message: string) {
    super(message)
    this.name = 'PlatformError'
    this.failure = failure
  }
}
