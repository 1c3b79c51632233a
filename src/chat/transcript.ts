import { appendEvent, type Question, type ToolCall, type TurnEvent } from './turn-events.js'

/** The events of one turn in their shortest form. Replaying them shows what the originals showed. */
export class Transcript {
  readonly events: TurnEvent[] = []
  /** The question that waits for its answer. */
  openQuestion: Question | undefined
  readonly #tools = new Map<string, ToolCall>()
  /** Where the events stand that a later one may rewrite: tool calls by id, and the plan. */
  readonly #rewritable = new Map<string, number>()

  constructor(events: Iterable<TurnEvent> = []) {
    for (const event of events) this.add(event)
  }

  /** All that is known of a tool call. */
  tool(id: string): ToolCall | undefined {
    return this.#tools.get(id)
  }

  get tools(): ToolCall[] {
    return [...this.#tools.values()]
  }

  add(event: TurnEvent): void {
    switch (event.type) {
      case 'tool': {
        const call = { ...this.#tools.get(event.call.id), ...event.call }
        this.#tools.set(call.id, call)
        return this.#rewrite(`tool ${call.id}`, { type: 'tool', call })
      }
      case 'plan':
        return this.#rewrite('plan', event)
      case 'question':
      case 'answered':
        // A reader may stop at a question and go on from there, so nothing before one changes again.
        this.#rewritable.clear()
        this.openQuestion = event.type === 'question' ? event.question : undefined
        return void this.events.push(event)
      default:
        return appendEvent(this.events, event)
    }
  }

  #rewrite(key: string, event: TurnEvent): void {
    const index = this.#rewritable.get(key) ?? this.events.length
    this.#rewritable.set(key, index)
    this.events[index] = event
  }
}
