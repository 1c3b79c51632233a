import { diffOf, toolLine } from '../../../chat/describe.js'
import type { Show } from '../../../chat/messages.js'
import type { Phrases } from '../../../chat/phrases/index.js'
import type { ChatFile, ToolCall, TurnEvent } from '../../../chat/turn-events.js'
import { type Block, finishedLength } from '../../../markup/index.js'

const MAX_DIFF_LINES = 40

/** How much of a turn its chat has been sent. It is stored, so that a replay after a crash sends nothing twice. */
export interface TurnMark {
  turn: number
  show: Show
  /** In characters. */
  text: number
  thought: number
  /** The ids of the tool calls, files and questions that have been dealt with. */
  done: string[]
  /** The question whose buttons are still there. */
  asking?: string
  /** Without a handle, its first frame may or may not have arrived. */
  live?: { key: string; handle?: string }
}

export const freshMark = (turn: number, show: Show): TurnMark => ({ turn, show, text: 0, thought: 0, done: [] })

export type Item = Block | { type: 'file'; file: ChatFile }

type Piece = { type: 'text' | 'thought'; text: string } | { type: 'whole'; id: string; items: Item[] }

export function shortDiff(diff: string, say: Phrases, maxLines = MAX_DIFF_LINES): Block {
  const lines = diff.split('\n')
  const rest = lines.length > maxLines ? [say.delivery.moreLines(lines.length - maxLines)] : []
  return { type: 'code', language: 'diff', text: [...lines.slice(0, maxLines), ...rest].join('\n') }
}

/** What a turn has produced that its chat has yet to be sent. */
export class TurnScript {
  readonly mark: TurnMark
  /** The tool call that is under way. */
  doing: ToolCall | undefined
  /** Rises with every change. */
  version = 0
  readonly #say: Phrases
  readonly #toSkip: Record<'text' | 'thought', number>
  readonly #tools = new Map<string, ToolCall>()
  readonly #askedAbout = new Set<string>()
  #pieces: Piece[] = []
  #files = 0
  /** A tool call ends the paragraph before it. */
  #interrupted = false

  constructor(mark: TurnMark, say: Phrases) {
    this.mark = mark
    this.#say = say
    this.#toSkip = { text: mark.text, thought: mark.thought }
  }

  get blocks(): Block[] {
    return this.#pieces.flatMap((piece) => this.#itemsOf(piece)).filter((item) => item.type !== 'file')
  }

  add(event: TurnEvent): void {
    this.version++
    if (event.type === 'text' || (event.type === 'thought' && this.mark.show.thoughts))
      this.#addWords(event.type, event.text)
    else if (event.type === 'tool') this.#addTool(event.call)
    else if (event.type === 'file') this.addOnce(`file ${++this.#files}`, [event])
    else if (event.type === 'question' && event.question.tool) this.#askedAbout.add(event.question.tool.id)
  }

  /** Unless it has been sent before. */
  addOnce(id: string, items: Item[]): void {
    if (items.length > 0 && !this.mark.done.includes(id)) this.#pieces.push({ type: 'whole', id, items })
  }

  takeAll(): Item[] {
    return this.#take(this.#pieces.splice(0))
  }

  /** All but a paragraph that may still grow. */
  takeFinished(): Item[] {
    const last = this.#pieces.at(-1)
    if (!last || last.type === 'whole' || this.#interrupted) return this.takeAll()
    const finished = this.#pieces.splice(0, this.#pieces.length - 1)
    const length = last.type === 'text' ? finishedLength(last.text) : 0
    if (length > 0) finished.push({ type: 'text', text: last.text.slice(0, length) })
    last.text = last.text.slice(length)
    return this.#take(finished)
  }

  #take(pieces: Piece[]): Item[] {
    for (const piece of pieces) {
      if (piece.type === 'whole') this.mark.done.push(piece.id)
      else this.mark[piece.type] += piece.text.length
    }
    return pieces.flatMap((piece) => this.#itemsOf(piece))
  }

  #itemsOf(piece: Piece): Item[] {
    if (piece.type === 'whole') return piece.items
    if (!/\S/.test(piece.text)) return []
    return [
      piece.type === 'text'
        ? { type: 'markdown', text: piece.text }
        : { type: 'aside', text: `${this.#say.delivery.thinking}\n${piece.text.trim()}` },
    ]
  }

  #addWords(type: 'text' | 'thought', words: string): void {
    const text = words.slice(this.#toSkip[type])
    this.#toSkip[type] -= words.length - text.length
    if (!text) return
    const last = this.#pieces.at(-1)
    if (last?.type === type && !this.#interrupted) last.text += text
    else this.#pieces.push({ type, text })
    this.#interrupted = false
  }

  #addTool(change: ToolCall): void {
    const before = this.#tools.get(change.id)
    const call = { ...before, ...change }
    const hasEnded = (tool?: ToolCall): boolean => tool?.status === 'completed' || tool?.status === 'failed'
    this.#tools.set(call.id, call)
    this.#interrupted ||= !before
    this.doing = !hasEnded(call) ? call : this.doing?.id === call.id ? undefined : this.doing
    if (!hasEnded(call) || hasEnded(before)) return

    const diff = call.status === 'completed' && !this.#askedAbout.has(call.id) && diffOf(call)
    const blocks: Block[] = []
    if (this.mark.show.tools) blocks.push({ type: 'text', text: toolLine(call, this.#say) })
    if (diff) blocks.push(shortDiff(diff, this.#say))
    this.addOnce(call.id, blocks)
  }
}
