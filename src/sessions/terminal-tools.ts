import type { ToolCall } from '../chat/turn-events.js'
import type { Prompt } from '../protocols/agent.js'
import { TERMINAL_QUESTION_TOOL } from '../protocols/settings.js'

const MAX_REFUSALS = 2

const isNamed = ({ name, title }: ToolCall, names: string[]): string | undefined =>
  names.find((one) => [name, title].some((said) => said?.toLowerCase() === one.toLowerCase()))

/**
 * Tools that would put a question on a screen that nobody watches, and wait for ever. A client cannot give a reason
 * for refusing a tool, or stop one that does not ask; so the agent is interrupted, and prompted with the reason.
 */
export class TerminalTools {
  readonly #refused: string[]
  readonly #seen = new Set<string>()
  #pending: string | undefined

  constructor(refused: string[]) {
    this.#refused = refused
  }

  isRefused(call: ToolCall): boolean {
    return Boolean(isNamed(call, this.#refused))
  }

  /** What to do about a tool call, the first time that it is seen to be one of these. */
  onCall(call: ToolCall): 'interrupt' | 'tell-the-chat' | undefined {
    const name = isNamed(call, [...this.#refused, TERMINAL_QUESTION_TOOL])
    if (!name || this.#seen.has(call.id) || call.status === 'completed' || call.status === 'failed') return undefined
    this.#seen.add(call.id)
    if (!this.isRefused(call)) return 'tell-the-chat'
    this.#pending = this.#seen.size <= MAX_REFUSALS ? name : undefined
    return 'interrupt'
  }

  /** What to say to an agent that has been interrupted. */
  takeInstruction(): Prompt | undefined {
    const name = this.#pending
    this.#pending = undefined
    const text = `The tool ${name} was refused: the user is in a chat app and cannot see it. Ask your question in plain text instead, and end your turn.`
    return name ? { text, files: [] } : undefined
  }
}
