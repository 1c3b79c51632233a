import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { BIN } from './home.js'
import { whenever } from './waiting.js'

/** A command that is watched while it runs, with its input left open. `home.cli` is for one that just ends. */
export class Command {
  /** What it has printed on standard output and error. */
  output = ''
  stdout = ''
  #events = new EventEmitter()

  constructor(home, ...args) {
    this.process = spawn(process.execPath, [BIN, ...args], { cwd: home.path, env: home.env })
    /** Resolves with the exit status, which is null after a signal that it did not handle. */
    this.status = once(this.process, 'close').then(([status]) => status)
    const { stdout, stderr } = this.process
    for (const stream of [stdout, stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text
        if (stream === stdout) this.stdout += text
        this.#events.emit('output')
      })
    }
    home.cleanups.push(() => this.process.kill('SIGKILL') && this.status)
  }

  /** Resolves with all the output, once it holds or matches `expected`. */
  shows(expected) {
    const fits = () => (expected instanceof RegExp ? expected.test(this.output) : this.output.includes(expected))
    return whenever(this.#events, 'output', () => fits() && this.output).catch((cause) => {
      throw new Error(`never showed ${expected}:\n${this.output.slice(-2000)}`, { cause })
    })
  }

  type(...lines) {
    for (const line of lines) this.process.stdin.write(`${line}\n`)
  }

  /** Types these lines, and ends the input. */
  typeLast(...lines) {
    this.type(...lines)
    this.process.stdin.end()
  }
}
