/** How a platform wants formatted text. */
export type Markup = 'telegram-html' | 'wechat-markdown' | 'lark-markdown' | 'whatsapp' | 'markdown' | 'plain'

/** The most that one message may hold, in the platform's own unit. */
export interface TextLimit {
  length: number
  /** `utf16` counts as `String.length` does; `utf8` counts bytes. */
  unit: 'utf16' | 'utf8'
}

export interface Format {
  markup: Markup
  maxText: TextLimit
}

/** A stretch of what is to be shown. */
export type Block =
  /** What an agent wrote. */
  | { type: 'markdown'; text: string }
  /** Shown exactly as written, whatever characters it holds. */
  | { type: 'text'; text: string }
  | { type: 'code'; text: string; language?: string }
  /** Set apart from the answer: folded where the markup can, else fenced. */
  | { type: 'aside'; text: string }

/** One message's worth. */
export interface Rendered {
  /** In the platform's markup. */
  text: string
  /** The same without markup, for when the platform refuses `text`. It is within the limit too. */
  plain: string
}
