import { randomUUID } from 'node:crypto'
import { excerpt } from '../../../base/text.js'
import { SECOND } from '../../../base/time.js'
import { measure, render, renderPreview } from '../../../markup/index.js'
import { failureOf, mayPass } from '../failures.js'
import { textBlocks } from './compose.js'
import type { Route } from './route.js'
import { noteSideFailure } from './side-calls.js'
import type { TurnScript } from './turn-script.js'

/** Where an answer cannot be shown as it grows, its finished paragraphs go out this often. */
const EARLY_PARAGRAPHS_MS = 15 * SECOND
const SHORTEST_TICK_MS = 50
/** A turn to show a frame lapses after this long, as the next may have been given by then. */
const TURN_LASTS_MS = 250

/** How a chat sees that a turn is going on: the typing sign, the growing answer, lines of progress. */
export class Presence {
  readonly #route: Route
  readonly #script: TurnScript
  readonly #frameMs: number
  readonly #startedAt = Date.now()
  readonly #ticker: NodeJS.Timeout
  readonly #tick: () => void
  #typing: NodeJS.Timeout | undefined
  #ended = false
  /** When it was given its turn to show a frame. */
  #turnAt: number | 'in-line' = 0
  /** When the chat was last shown anything of this turn, and what. */
  #shown = { at: this.#startedAt, version: 0, progress: '' }

  constructor(route: Route, script: TurnScript, tick: () => void) {
    const { connector, context } = route.line
    const { live } = connector.capabilities
    const frameMs = live ? (route.inGroup ? live.groupMs : live.chatMs) : SECOND
    this.#frameMs = frameMs
    this.#route = route
    this.#script = script
    this.#tick = tick
    this.#ticker = setInterval(
      tick,
      Math.max(SHORTEST_TICK_MS, live ? frameMs : Math.min(frameMs, context.settings.progressIntervalMs)),
    )
    this.setTyping(true)
  }

  get paragraphsAreDue(): boolean {
    return this.#quietMs >= Math.min(EARLY_PARAGRAPHS_MS, this.#route.line.context.settings.progressIntervalMs)
  }

  /** The next line of progress, if it is time for one. */
  get dueProgress(): string | undefined {
    return (this.#quietMs >= this.#route.line.context.settings.progressIntervalMs && this.#progress()) || undefined
  }

  noteShown(): void {
    this.#shown = { at: Date.now(), version: this.#script.version, progress: '' }
  }

  setTyping(typing: boolean): void {
    const repeatMs = this.#route.line.connector.capabilities.typing?.repeatMs
    if (!repeatMs || typing === Boolean(this.#typing)) return
    clearInterval(this.#typing)
    this.#typing = typing ? setInterval(() => this.#signal(true), repeatMs) : undefined
    this.#signal(typing)
  }

  /** Shows the answer so far, if there is news. Returns whether the live message is another than before. */
  async showLive(): Promise<boolean> {
    const { line, localId } = this.#route
    const { mark, version } = this.#script
    const progress = this.#progress()
    const stale =
      mark.live && this.#quietMs >= (line.connector.capabilities.live?.refreshMs ?? Number.POSITIVE_INFINITY)
    if (version === this.#shown.version && progress === this.#shown.progress && !stale) return false
    if (this.#route.clock.isBlocked || !this.#takeTurn()) return false
    const frame = this.#frame(progress)
    if (!frame.text && !frame.progress) {
      this.#shown.version = version
      return false
    }

    mark.live ??= { key: randomUUID() }
    const { key, handle: before } = mark.live
    try {
      const handle = (await line.connector.showLive?.(localId, { key, handle: before, ...frame })) ?? ''
      this.#shown = { at: Date.now(), version, progress }
      mark.live = { key, handle }
      return handle !== before
    } catch (error) {
      noteSideFailure(this.#route, error)
      // The same frame would only be refused again.
      if (!mayPass(failureOf(error))) this.#shown = { at: Date.now(), version, progress }
      return false
    }
  }

  end(): void {
    this.#ended = true
    clearInterval(this.#ticker)
    this.setTyping(false)
  }

  /** If it is not its turn, it lines up, and there is a tick when it is. */
  #takeTurn(): boolean {
    if (this.#turnAt === 'in-line') return false
    const isItsTurn = Date.now() - this.#turnAt < TURN_LASTS_MS
    this.#turnAt = 0
    if (!isItsTurn) void this.#lineUp()
    return isItsTurn
  }

  async #lineUp(): Promise<void> {
    this.#turnAt = 'in-line'
    await this.#route.clock.untilFrame(this.#frameMs, () => !this.#ended)
    this.#turnAt = Date.now()
    if (!this.#ended) this.#tick()
  }

  get #quietMs(): number {
    return Date.now() - this.#shown.at
  }

  /** The time in it changes only once an interval, so that it alone causes few edits. */
  #progress(): string {
    const { progressUpdates, progressIntervalMs } = this.#route.line.context.settings
    const { delivery } = this.#route.say
    const elapsedMs = Date.now() - this.#startedAt
    const title = this.#script.doing?.title
    const parts = [
      elapsedMs >= progressIntervalMs && delivery.working(elapsedMs - (elapsedMs % progressIntervalMs)),
      title && delivery.doing(excerpt(title, 80)),
    ]
    return progressUpdates ? parts.filter(Boolean).join(' · ') : ''
  }

  #frame(line: string): { text: string; progress: string } {
    const { markup, maxText } = this.#route.line.connector.capabilities
    const progress = render([{ type: 'text', text: line }], { markup, maxText })[0]?.text ?? ''
    const room = { ...maxText, length: maxText.length - 2 * measure(progress, maxText.unit) }
    const { format } = this.#route.line
    const blocks =
      format.markup === markup ? this.#script.blocks : textBlocks(renderPreview(this.#script.blocks, format))
    return { text: renderPreview(blocks, { markup, maxText: room }), progress }
  }

  #signal(typing: boolean): void {
    const { line, localId, clock } = this.#route
    if (line.online && !clock.isBlocked)
      line.connector.setTyping?.(localId, typing).catch((error) => noteSideFailure(this.#route, error))
  }
}
