import { execFileSync, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { BIN } from './home.js'
import { eventually } from './waiting.js'

/** For tap's `skip`. Not whole options: tap writes into those, so tests that run at once cannot share them. */
export const NO_TMUX = spawnSync('tmux', ['-V']).status !== 0 && 'tmux is not installed'

/** The command line in a real terminal, on a tmux server of its own. */
export class Tmux {
  #home
  #read = 0

  constructor(home, ...args) {
    this.#home = home
    this.socket = join(home.path, `tmux-${home.cleanups.length}`)
    const script = 'trap : INT; "$@"; echo "exit status $?"; exec sleep 600'
    const command = ['sh', '-c', script, 'sh', process.execPath, BIN, ...args]
    this.#tmux('new-session', '-d', '-x', '200', '-y', '500', '-c', home.path, ...command)
    home.cleanups.push(() => this.#tmux('kill-server'))
  }

  get screen() {
    return this.#tmux('capture-pane', '-p', '-J', '-S', '-')
  }

  /** Waits for a match after the last one, and resolves with it. */
  async shows(expected) {
    const pattern = expected instanceof RegExp ? expected : new RegExp(expected.replace(/[^\w ]/g, '\\$&'))
    const match = await eventually(() => pattern.exec(this.screen.slice(this.#read))).catch(() => {
      throw new Error(`never showed ${expected}:\n${this.screen.trimEnd()}`)
    })
    this.#read += match.index + 1
    return match
  }

  press(key) {
    this.#tmux('send-keys', key)
  }

  async answer(question, text = '') {
    await this.shows(question)
    this.#tmux('send-keys', '-l', text)
    this.press('Enter')
  }

  async confirm(question, yes) {
    await this.shows(question)
    this.press(yes ? 'y' : 'n')
  }

  async pick(question, label) {
    await this.shows(question)
    const marked = () => /● (.*)/.exec(this.screen.slice(this.#read))?.[1]
    for (let current = await eventually(marked); !current.includes(label); current = await eventually(marked)) {
      this.press('Down')
      await eventually(() => ![current, undefined].includes(marked()))
    }
    this.press('Enter')
  }

  #tmux(...args) {
    const env = { ...this.#home.env, LANG: 'C.UTF-8' }
    return execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args], { env, encoding: 'utf8' })
  }
}
