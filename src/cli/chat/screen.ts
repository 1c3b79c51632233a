import { clearScreenDown, createInterface, cursorTo, type Interface, type Key, moveCursor } from 'node:readline'
import { stripVTControlCharacters } from 'node:util'
import { finishedLength } from '../../markup/finished.js'
import { widthOf } from '../../markup/renderers/grid.js'
import type { Page } from './printer.js'
import { bold, dim, styledMarkdown } from './styles.js'

const REDRAW_MS = 30
const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' }

export interface ScreenUser {
  /** What stands above the line that is being typed. */
  status(activity: string | undefined): string | undefined
  /** A key is pressed while nothing is typed. */
  onFirstKey(): void
  onInput(text: string): void
  /** Ctrl-C with nothing typed. */
  onInterrupt(): void
}

/**
 * A terminal that can be typed into while an answer streams. Finished blocks of Markdown are printed for good. The one
 * that is still being written is part of readline's prompt, which knows how to draw itself anew.
 */
export class Screen implements Page {
  readonly closed: Promise<unknown>
  readonly #user: ScreenUser
  readonly #input: Interface
  #markdown = ''
  #finished: string[] = []
  #activity: string | undefined
  /** The lines so far of a message that has several. */
  #typed: string[] = []
  #pasting = false
  #open = true
  #timer: NodeJS.Timeout | undefined

  constructor(user: ScreenUser) {
    this.#user = user
    this.#input = createInterface({ input: process.stdin, output: process.stdout, prompt: '' })
      .on('line', (line) => this.#onLine(line))
      .on('SIGINT', () => this.#onInterrupt())
      .on('SIGCONT', () => this.#input.prompt(true))
    process.stdin.prependListener('keypress', (_text, key: Key) => this.#beforeKey(key))
    process.stdout.write(BRACKETED_PASTE.on)
    this.closed = new Promise((closed) => this.#input.once('close', () => closed(this.#onClose())))
    this.refresh()
  }

  write(markdown: string): void {
    this.#markdown += markdown
    this.refresh()
  }

  print(lines = ''): void {
    this.#finished.push(styledMarkdown(this.#markdown), lines)
    this.#markdown = ''
    this.refresh()
  }

  remark(lines: string): void {
    this.print(lines)
  }

  showActivity(activity?: string): void {
    this.#activity = activity
    this.refresh()
  }

  refresh(): void {
    this.#timer ??= setTimeout(() => this.#draw(true), REDRAW_MS)
  }

  close(): void {
    this.#input.close()
  }

  #draw(withLivePart: boolean): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!this.#open) return
    const length = finishedLength(this.#markdown)
    const blocks = [...this.#finished.splice(0), styledMarkdown(this.#markdown.slice(0, length))].filter(Boolean)
    this.#markdown = this.#markdown.slice(length)
    if (blocks.length > 0) {
      const rows = this.#erasePrompt()
      // readline goes up by the height of its last prompt before it draws the next.
      process.stdout.write(`${blocks.join('\n\n')}\n\n${'\n'.repeat(rows)}`)
    }
    const status = dim(this.#user.status(this.#activity) ?? '')
    const live = withLivePart ? [lastRows(styledMarkdown(this.#markdown)), status].filter(Boolean) : []
    this.#input.setPrompt([...live, bold(this.#typed.length > 0 ? '… ' : '> ')].join('\n'))
    this.#input.prompt(true)
  }

  /** Returns how many rows it had above the cursor. */
  #erasePrompt(): number {
    const { rows } = this.#input.getCursorPos()
    moveCursor(process.stdout, 0, -rows)
    cursorTo(process.stdout, 0)
    clearScreenDown(process.stdout)
    return rows
  }

  #beforeKey({ name }: Key): void {
    if (!this.#input.line.trim() && this.#typed.length === 0) this.#user.onFirstKey()
    if (name === 'paste-start' || name === 'paste-end') this.#pasting = name === 'paste-start'
    // What is on the screen at this key stays there.
    if (name === 'return' || name === 'enter') this.#draw(false)
  }

  #onLine(line: string): void {
    const goesOn = this.#pasting || line.endsWith('\\')
    this.#typed.push(goesOn && !this.#pasting ? line.slice(0, -1) : line)
    const text = goesOn ? '' : this.#typed.splice(0).join('\n').trim()
    if (text) {
      process.stdout.write('\n')
      this.#user.onInput(text)
    }
    this.#draw(true)
  }

  #onInterrupt(): void {
    if (!this.#input.line && this.#typed.length === 0) return this.#user.onInterrupt()
    this.#typed = []
    this.#input.write(null, { ctrl: true, name: 'e' })
    this.#input.write(null, { ctrl: true, name: 'u' })
    this.refresh()
  }

  #onClose(): void {
    this.#open = false
    this.#erasePrompt()
    const rest = [...this.#finished, styledMarkdown(this.#markdown)].filter(Boolean).map((block) => `${block}\n`)
    process.stdout.write(`${rest.join('\n')}${BRACKETED_PASTE.off}`)
  }
}

/** The end of a text, which must not be taller than the screen: rows that have scrolled away cannot be erased. */
function lastRows(text: string): string {
  const { columns, rows } = process.stdout
  const kept: string[] = []
  let room = Math.max(1, Math.floor(rows / 2))
  for (const line of text.split('\n').toReversed()) {
    const bare = stripVTControlCharacters(line)
    const height = Math.ceil(widthOf(bare) / columns) || 1
    if (height > room) return [bare.slice(-Math.floor((room * columns) / 2)).toWellFormed(), ...kept].join('\n')
    kept.unshift(line)
    room -= height
    if (room === 0) break
  }
  return kept.join('\n')
}
