import { excerpt } from '../../base/text.js'
import { numberedOptions, originLine } from '../../chat/describe.js'
import type { Origin } from '../../chat/messages.js'
import type { AgentOutput, Question, ToolCall } from '../../chat/turn-events.js'
import { printable } from '../output.js'
import type { Ending, Viewer } from '../seat/seat.js'
import { bold, dim, green, magenta, red, yellow } from './styles.js'

/** Where a conversation is printed: a terminal, or pipes. */
export interface Page {
  /** More of the agent's Markdown, as it wrote it. */
  write(markdown: string): void
  /** Ends that Markdown, and adds styled lines if there are any. */
  print(lines?: string): void
  /** The same, for what is no part of the conversation. */
  remark(lines: string): void
  /** What the agent is busy with, if anything. */
  showActivity(activity?: string): void
}

const PLAN_MARKS: Record<string, string> = { completed: '☑', in_progress: '▸' }

/** Puts a conversation into lines. */
export class Printer implements Viewer {
  readonly #page: Page
  readonly #titles = new Map<string, string>()
  #thought = ''

  constructor(page: Page) {
    this.#page = page
  }

  prompt(from: Origin): void {
    this.#page.print(magenta(printable(originLine(from))))
  }

  output(output: AgentOutput): void {
    if (output.type !== 'thought') this.#endThought()
    switch (output.type) {
      case 'text':
        return this.#page.write(output.text)
      case 'thought':
        this.#thought += output.text
        return this.#page.showActivity('thinking')
      case 'tool':
        return this.#tool(output.call)
      case 'plan': {
        const lines = output.entries.map(({ status, content }) => `${PLAN_MARKS[status] ?? '☐'} ${content}`)
        return this.#page.remark(dim(printable(lines.join('\n'))))
      }
      case 'file': {
        const { name, url } = output.file
        return this.#page.print(printable(`[${name}] ${url.startsWith('data:') ? '' : url}`.trim()))
      }
    }
  }

  question(question: Question): void {
    const parts = [bold(printable(question.text)), printable(question.detail?.text ?? '')]
    this.#page.print(yellow([...parts, printable(numberedOptions(question))].filter(Boolean).join('\n')))
  }

  questionClosed(verdict?: string): void {
    if (verdict) this.notice(verdict)
  }

  end({ outcome, note }: Ending): void {
    this.#endThought()
    this.#titles.clear()
    this.#page.showActivity()
    this.#page.print(note && (outcome === 'failed' || outcome === 'cut' ? red(printable(note)) : printable(note)))
  }

  notice(text: string): void {
    this.#page.remark(dim(printable(text)))
  }

  #tool({ id, title, status }: ToolCall): void {
    const name = title ? printable(excerpt(title, 120)) : (this.#titles.get(id) ?? 'a tool')
    if (status === 'completed' || status === 'failed') {
      this.#titles.delete(id)
      this.#page.remark(`${status === 'failed' ? red('✗') : green('✓')} ${dim(name)}`)
    } else if (status || title) {
      this.#titles.set(id, name)
    }
    this.#page.showActivity([...this.#titles.values()].at(-1))
  }

  #endThought(): void {
    if (!this.#thought) return
    this.notice(this.#thought.trim())
    this.#thought = ''
    this.#page.showActivity()
  }
}
