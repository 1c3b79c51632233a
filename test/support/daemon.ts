import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { createInterface } from 'node:readline'
import { whenever } from './waiting.js'

/** A program that runs in its `home` until it is killed, and can be run again. */
export class Daemon {
  /** Every line that it has printed, across restarts. */
  lines = []
  events = new EventEmitter().setMaxListeners(0)
  #forgotten = 0

  /** It is killed before that home is removed. */
  liveIn(home) {
    this.home = home
    home.cleanups.push(() => this.kill('SIGKILL'))
    return this
  }

  run([command, ...args], cwd = this.home.path) {
    const child = spawn(command, args, { cwd, env: this.home.env, stdio: ['ignore', 'pipe', 'pipe'] })
    this.process = child
    this.exited = once(child, 'close')
    this.forgetPrinted()
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => this.events.emit('line', this.lines.push(line)))
    }
    child.on('close', () => this.events.emit('line'))
    return this
  }

  /** What it has printed since its latest start, or since `forgetPrinted`. */
  get recentLines() {
    return this.lines.slice(this.#forgotten)
  }

  printed(pattern) {
    return whenever(this.events, 'line', () => this.recentLines.find((line) => pattern.test(line)))
  }

  /** Makes `printed` wait for a new line. */
  forgetPrinted() {
    this.#forgotten = this.lines.length
  }

  /** Resolves with the exit status. */
  async kill(signal = 'SIGTERM') {
    this.process?.kill(signal)
    return (await this.exited)?.[0]
  }
}
