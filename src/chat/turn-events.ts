// What happens in a turn, in words that belong to no protocol and no platform.

/** `url` is a `data:` URL, a `file:` URL on the gateway's machine, or a web address, which is never fetched. */
export interface ChatFile {
  name: string
  mediaType: string
  url: string
}

/** A file that a chat has sent. */
export interface ReceivedFile extends ChatFile {
  /** Small enough to be given to the agent whole, if it takes that kind. */
  inline?: boolean
  /** Spoken words, rather than a file that happens to be sound. */
  voice?: boolean
}

export type ToolStatus = 'pending' | 'in_progress' | 'completed' | 'failed'

type ToolContent =
  | { type: 'content'; content: { type: string; text?: string } }
  | { type: 'diff'; path: string; oldText?: string | null; newText: string }
  | { type: 'terminal' | 'session' }

/** A tool call, or a change to one: a field that is absent keeps its value. */
export interface ToolCall {
  id: string
  title?: string
  /** The tool's own name, where the agent gives it. */
  name?: string
  /** `read`, `edit`, `delete`, `move`, `search`, `execute`, `think`, `fetch`, `switch_mode` or `other`. */
  kind?: string
  status?: ToolStatus
  input?: unknown
  output?: unknown
  content?: ToolContent[]
  paths?: string[]
}

export interface PlanEntry {
  content: string
  status: string
}

export interface Question {
  id: string
  /** Our own words. */
  text: string
  /** The real command or diff. */
  detail?: { text: string; language: string }
  /** An option is picked by its number, which starts at 1. Unless this is about a `tool`, any words answer it too. */
  options: { id: string; label: string }[]
  /** Set when this asks whether a tool may run. */
  tool?: ToolCall
}

export const isQuestionId = (text: string): boolean => /^q[0-9a-f]{17}$/.test(text)

export interface Answered {
  type: 'answered'
  questionId: string
  /** Absent when the question was withdrawn or nobody answered in time. */
  optionId?: string
  allowed: boolean
  /** What became of it, in our own words. */
  verdict: string
  /** The `seq` of the message that answered. */
  by?: number
  /** The chat that it came from. */
  in?: string
}

/** What an agent produces for people to see. */
export type AgentOutput =
  | { type: 'text'; text: string }
  | { type: 'thought'; text: string }
  | { type: 'tool'; call: ToolCall }
  | { type: 'plan'; entries: PlanEntry[] }
  | { type: 'file'; file: ChatFile }
  /** How a permission request was answered, in the agent's own terms. */
  | { type: 'decision'; title?: string; optionId: string }

export type TurnEvent = AgentOutput | { type: 'question'; question: Question } | Answered

/** `cut` is an end by a crash or a stop of the gateway; `truncated` is one by a limit. */
export type Outcome = 'completed' | 'cancelled' | 'failed' | 'cut' | 'refused' | 'truncated'

/** One side's words in a session's past, as the agent recalls them. */
export interface PastEntry {
  role: 'user' | 'assistant'
  events: TurnEvent[]
}

/** Adds an event to a list, joining it to the last one if both are text or both are thought. */
export function appendEvent(events: TurnEvent[], event: TurnEvent): void {
  const last = events.at(-1)
  if ((event.type === 'text' || event.type === 'thought') && last?.type === event.type) {
    // Events are shared between lists, so none is ever changed.
    events[events.length - 1] = { type: event.type, text: last.text + event.text }
  } else {
    events.push(event)
  }
}

export const textIn = (events: readonly TurnEvent[]): string =>
  events.map((event) => (event.type === 'text' ? event.text : '')).join('')

/** The id of the option that a text picks by its number, in digits of any width. */
export function optionNumbered({ options }: Question, text: string): string | undefined {
  const typed = text.normalize('NFKC').trim()
  return /^\d+$/.test(typed) ? options[Number(typed) - 1]?.id : undefined
}
