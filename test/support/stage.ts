import { Gateway } from './gateway.js'

const MEMBERS = 40

/** A gateway with one messaging channel, `chat`, in front of its platform's fake. */
export class Stage {
  #nextUser = 1

  /** `keys` go into the channel's config; `edit` may change the rest. */
  static async create(t, platform, keys = {}, edit = () => {}) {
    const stage = new Stage()
    const fake = await platform.start()
    const members = Array.from({ length: MEMBERS }, (_, n) => fake.user(n + 1))
    stage.fake = fake
    stage.gateway = Gateway.create(t, (config, gateway) => {
      config.gateway = { maxConcurrentSessions: 0, logLevel: 'debug' }
      config.protocol.agent = { ...gateway.home.agent('http-mcp,steer'), sessionsPerProcess: 1000 }
      config.channels = [
        { ...fake.channel, id: 'chat', allowFrom: [fake.users.owner, ...members], mergeDebounceMs: 0, ...keys },
      ]
      Object.assign(gateway.home.env, fake.env)
      edit(config, gateway, fake)
    })
    stage.home = stage.gateway.home
    stage.home.cleanups.unshift(() => fake.close())
    return stage
  }

  static async start(...args) {
    const stage = await Stage.create(...args)
    await stage.gateway.start()
    await stage.online()
    return stage
  }

  online() {
    return this.gateway.actorWhen('channel/chat', ({ activity }) => activity === 'online')
  }

  /** The phone of `user`, or of an admitted person who has not written yet. */
  phone(user = this.fake.user(this.#nextUser++)) {
    return new Phone(this.fake, user)
  }

  /** What must hold after any test. */
  check(t) {
    t.same(this.fake.violations, [], 'the platform saw nothing that it forbids')
    const logs = this.gateway.lines.join('\n')
    t.same(
      [...this.fake.secrets].filter((secret) => logs.includes(secret)),
      [],
      'no secret is in the log',
    )
  }

  /** Adds `check` as a last subtest. Being unbuffered, it waits even for those that run side by side. */
  checkAtEnd(t) {
    t.test('throughout', { buffered: false }, async (t) => this.check(t))
  }
}

class Phone {
  constructor(fake, user) {
    this.fake = fake
    this.user = user
  }

  get shown() {
    return this.fake.shown(this.user)
  }

  get texts() {
    return this.shown.map(({ text }) => text)
  }

  write(text, options) {
    return this.fake.write(this.user, text, options)
  }

  /** Resolves with the first message, from the `from`th on, whose text holds or matches `expected`. */
  sees(expected, from = 0) {
    const fits = ({ text }) => (expected instanceof RegExp ? expected.test(text) : text.includes(expected))
    return this.fake
      .until(() => this.shown.slice(from).find(fits))
      .catch((error) => {
        throw new Error(`never saw ${expected}, only ${JSON.stringify(this.texts.map((text) => text.slice(0, 200)))}`, {
          cause: error,
        })
      })
  }

  file(name) {
    return this.fake.until(() => this.shown.find(({ file }) => file?.name === name)?.file)
  }

  /** Resolves with the text of the next message. */
  async ask(text, options) {
    const before = this.shown.length
    await this.write(text, options)
    return (await this.sees('', before)).text
  }
}
