// Random sends, cancels, thread terminations and restarts, checked from outside: by what clients and the agent saw.
import fc from 'fast-check'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { sessionIn } from '../support/prompts.js'
import { eventually } from '../support/waiting.js'

const SEED = Number(process.env.SEED ?? 20270102)
const RUNS = Number(process.env.RUNS ?? 3)
const CHATS = ['a', 'b', 'c']

const chat = fc.constantFrom(...CHATS)
const step = (weight, type, fields = {}) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), chat, ...fields }),
})
const script = fc.array(
  fc.oneof(
    step(14, 'send', { ms: fc.constantFrom(0, 0, 5, 40), channel: fc.constantFrom('ws', 'ws', 'http') }),
    step(2, 'sendAgain'),
    step(2, 'cancel'),
    step(4, 'awaitTurn'),
    step(1, 'crashAgent'),
    step(2, 'terminate', { actor: fc.constantFrom('session', 'channel/ws', 'channel/http') }),
    step(1, 'reopen', { signal: fc.constantFrom('SIGKILL', 'SIGTERM') }),
  ),
  { minLength: 50, maxLength: 60 },
)

/** Each chat name is one conversation, fed by a WebSocket chat and by an HTTP chat. */
class World {
  /** In the order in which they were confirmed. */
  sent = []
  sockets = []
  sessions = {}

  constructor(gateway) {
    this.gateway = gateway
  }

  async begin() {
    for (const chat of CHATS) {
      const answer = await (await this.socket(chat)).ask('whoami')
      this.sessions[chat] = sessionIn(answer)
      await this.gateway.http.ask(chat, `/attach ${this.sessions[chat]}`)
    }
  }

  async socket(chat) {
    const open = this.sockets.findLast((entry) => entry.chat === chat && !entry.stale)
    if (open) return open.client
    this.sockets.push({ chat, client: await this.gateway.socket(chat) })
    return this.socket(chat)
  }

  async post({ chat, channel, id, text }) {
    if (channel === 'http') return this.gateway.http.post({ id: chat, message: { id, text } })
    const client = await this.socket(chat)
    const before = client.all('accepted').length
    client.send(text, id)
    await client.frame(() => client.all('accepted').length > before)
  }

  async submit(chat, channel, textOf) {
    const id = `m${this.sent.length}`
    const message = { chat, channel, id, text: textOf(id) }
    await this.post(message)
    this.sent.push(message)
  }

  send = ({ chat, channel, ms }) => this.submit(chat, channel, (id) => `sleep ${ms} ${id}`)
  crashAgent = ({ chat }) => this.submit(chat, 'ws', (id) => `crash ${id}`)
  cancel = ({ chat }) => this.submit(chat, 'ws', () => '/cancel')

  async sendAgain({ chat }) {
    const earlier = this.sent.findLast((message) => message.chat === chat)
    if (earlier) await this.post(earlier)
  }

  async awaitTurn({ chat }) {
    const last = this.sent.findLast((message) => message.chat === chat)
    if (last) await eventually(async () => (await this.answersTo(last)).length)
  }

  async terminate({ actor, chat }) {
    const name = actor === 'session' ? `session/ws:${chat}` : actor
    if (await this.gateway.actor(name)) await this.gateway.call('restart', name, true)
    if (actor === 'channel/ws') this.forgetSockets()
  }

  async reopen({ signal }) {
    await this.gateway.kill(signal)
    await this.gateway.start()
    this.forgetSockets()
  }

  forgetSockets() {
    for (const entry of this.sockets) entry.stale = true
  }

  /** The distinct ends that a message has had. A frame may be repeated if its channel dies just after writing it. */
  async answersTo({ chat, channel, id }) {
    if (channel === 'http') {
      const { messages } = await this.gateway.http.session(chat)
      const answer = messages[messages.findIndex((message) => message.id === id) + 1]
      return answer?.role === 'assistant'
        ? [{ ...answer.metadata, text: answer.parts.map(({ text }) => text).join('') }]
        : []
    }
    await this.socket(chat)
    const frames = this.sockets.flatMap((entry) =>
      entry.chat === chat ? entry.client.frames.filter(({ replyTo }) => replyTo === id) : [],
    )
    return [...new Set(frames.map((frame) => JSON.stringify(frame)))].map((frame) => JSON.parse(frame))
  }
}

async function violationsIn(world) {
  const violations = []
  const expect = (holds, promise, detail) => holds || violations.push({ promise, detail })
  for (const message of world.sent) await eventually(async () => (await world.answersTo(message)).length)

  const runs = world.gateway.home.journal('start').filter(({ text }) => text !== 'whoami')
  for (const message of world.sent) {
    const answers = await world.answersTo(message)
    const ran = runs.filter(({ text }) => text === message.text)
    expect(answers.length === 1, 'one end for each message', { message, answers })
    expect(ran.length <= 1, 'nothing runs twice', message)
    expect(
      ran.every(({ sessionId }) => sessionId === world.sessions[message.chat]),
      'the session is kept',
      message,
    )
    if (message.text === '/cancel') continue
    const [{ outcome, text, message: error }] = answers
    if (outcome === 'completed') expect(text === message.id && ran.length === 1, 'its own answer', { message, text })
    else expect(outcome === 'cancelled' || /\/retry/.test(error ?? text), 'never silent', { message, text })
  }
  for (const chat of CHATS) {
    const order = runs
      .filter(({ sessionId }) => sessionId === world.sessions[chat])
      .map(({ text }) => Number(text.match(/m(\d+)$/)[1]))
    expect(
      order.every((n, index) => index === 0 || order[index - 1] < n),
      'in order of arrival',
      order,
    )
  }

  // A process that writes about a session after another has started a turn in it was still alive.
  const owner = new Map()
  for (const { event, sessionId, pid, overlapped } of world.gateway.home.journal()) {
    if (event === 'start') owner.set(sessionId, pid)
    expect(!overlapped && (event !== 'end' || owner.get(sessionId) === pid), 'one turn at a time', { sessionId, pid })
  }
  await world.gateway.kill('SIGTERM')
  expect(world.gateway.home.pids().length === 0, 'no process is left', world.gateway.home.pids())
  return violations
}

for (const [index, steps] of fc.sample(script, { seed: SEED, numRuns: RUNS }).entries()) {
  const sessionThreads = [1, 2, 'each'][index % 3]
  t.test(`the promises hold: seed ${SEED}, run ${index}, sessionThreads ${sessionThreads}`, async (t) => {
    const gateway = await Gateway.start(t, (config) => {
      config.gateway = { sessionThreads, shutdownGraceMs: 10, maxConcurrentSessions: index % 2 ? 2 : 10 }
      config.protocol.agent.sessionsPerProcess = index % 2 ? 1 : 3
    })
    const world = new World(gateway)
    await world.begin()
    for (const next of steps) await world[next.type](next)
    t.same(await violationsIn(world), [])
    t.ok(gateway.home.prompts().length > 10, 'most messages reached the agent')
  })
}
