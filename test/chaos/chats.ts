// The people of a campaign. Each writes in one chat, approves what is asked, and remembers what was shown.
import { setTimeout as sleep } from 'node:timers/promises'
import { bytesOfDataUrl } from '../../src/media/data-url.js'
import { filePart } from '../support/samples.js'
import { SocketClient } from '../support/socket-client.js'
import { balanceOf } from './balance.js'
import { contentOf, sightingsIn } from './jobs.js'
import { MERGING } from './plan.js'

const RETRY_MS = 25
const WITHHELD_EVERY = 4
const ASKING = 'asks for permission'
const partsOf = ({ file }) => (file ? [filePart(file.name, 'application/octet-stream', file.bytes)] : [])
const failuresIn = (seen) => seen.filter(({ type, cut }) => cut || type === 'failure').length

class Chat {
  /** In the order in which they were written. */
  jobs = []
  /** The lasting messages, as `{ text, files, replyTo }`. */
  shown = []
  /** What those are, to the checker. */
  seen = []
  /** The jobs that wait for their end. */
  open = []
  /** The text of each stream, which passes. */
  streams = []
  /** When the newest failure line turned up. */
  lastFailureAt = 0
  /** Its platform never repeats a message that it has handed out. */
  hasGap = false

  constructor(world, channel, localId) {
    Object.assign(this, { world, channel, localId, id: `${channel}:${localId}`, merges: MERGING.includes(channel) })
  }

  see(shown) {
    this.shown = shown
    const before = failuresIn(this.seen)
    this.seen = shown.flatMap(sightingsIn)
    if (failuresIn(this.seen) > before) this.lastFailureAt = Date.now()
    const { unanswered } = balanceOf(this)
    this.open = this.jobs.filter(({ name }) => unanswered.includes(name))
  }

  get streamed() {
    return this.streams.flatMap((stream) => sightingsIn({ text: stream.text ?? stream.streamed }))
  }
}

export class PhoneChat extends Chat {
  #handles = new Map()
  #texts = new Map()
  #hasNews = false

  constructor(world, channel, user) {
    super(world, channel, world.fakes[channel].chatOf(user))
    this.fake = world.fakes[channel]
    this.user = user
    this.fake.events.on('shown', (_message, chat) => {
      this.#hasNews ||= chat === this.localId
    })
  }

  write(job) {
    const { text, file } = contentOf(job)
    const handle = this.fake.write(this.user, text, { files: file ? [file] : [], withheld: job.withheld })
    this.#handles.set(job, handle)
    this.world.jobOfHandle.set(handle, job)
    return handle
  }

  writeAgain(job) {
    this.fake.redeliver(this.#handles.get(job))
  }

  look({ anyway = false } = {}) {
    if (!this.#hasNews && !anyway) return
    this.#hasNews = false
    const shown = this.fake.shown(this.user)
    const fresh = shown.filter(({ id, text }) => this.#texts.get(id) !== text)
    for (const { id, text } of fresh) {
      // A question that has been answered is edited to say so.
      if (!this.#texts.get(id)?.includes(ASKING)) this.#react(text)
      this.#texts.set(id, text)
    }
    // A message that was deleted is not fresh, but it no longer counts.
    if (fresh.length > 0 || anyway) this.see(shown.map(({ text, file }) => ({ text, files: file ? [file.bytes] : [] })))
  }

  #react(text) {
    if (text.includes(ASKING)) this.fake.write(this.user, '/approve')
    else if (text.includes('to get the rest')) this.fake.write(this.user, '/queue')
  }
}

/** Some of its messages reach only the account's phone. The next waits until that has passed it on, or it would overtake. */
export class WhatsappChat extends PhoneChat {
  #writing = Promise.resolve()

  write(job) {
    job.withheld = this.jobs.length % WITHHELD_EVERY === 0
    this.#writing = this.#writing.then(async () => {
      const handle = super.write(job)
      // If the phone is never asked, the check finds the message lost.
      while (job.withheld && !handle.passedOn && !this.world.over) await sleep(RETRY_MS)
      job.passedOn = Boolean(handle.passedOn)
    })
  }

  writeAgain(job) {
    this.#writing = this.#writing.then(() => super.writeAgain(job))
  }
}

/** As a careful program would: a message is sent again, under its id, until it is confirmed. */
export class SocketChat extends Chat {
  #unconfirmed = new Map()
  #client
  #questions = new Set()

  write(job) {
    const content = contentOf(job)
    const frame = JSON.stringify({ type: 'message', id: job.name, text: content.text, files: partsOf(content) })
    this.#unconfirmed.set(job.name, frame)
    this.#client?.socket.send(frame)
  }

  writeAgain = this.write

  cut() {
    this.#client?.socket.terminate()
  }

  async look() {
    if (this.#client) return
    const client = await this.world.whileUp(() => SocketClient.open(this.world.gateway.link('ws'), this.localId))
    if (!client) return
    this.#client = client
    this.streams.push(client)
    for (const frame of client.frames) this.#onFrame(frame)
    client.events.on('frame', () => this.#onFrame(client.frames.at(-1)))
    void client.closed.then(() => {
      this.#client = undefined
    })
    for (const frame of this.#unconfirmed.values()) client.socket.send(frame)
  }

  #onFrame({ type, id, text = '', message = '', files = [], replyTo, question }) {
    if (type === 'accepted') this.#unconfirmed.delete(id)
    if (type !== 'message' && type !== 'error') return
    if (question) this.#client.send(`/approve ${question.id}`)
    // An open question is put to each new socket, on purpose.
    if (question && this.#questions.has(question.id)) return
    if (question) this.#questions.add(question.id)
    const bytes = files.map(({ url }) => bytesOfDataUrl(url))
    this.see([...this.shown, { text: `${text} ${message}`, files: bytes, replyTo }])
  }
}

/** Posts each message until its response begins, and reads the lasting answers from the chat's history. */
export class HttpChat extends Chat {
  #posting = Promise.resolve()
  /** By approval id. A history does not keep them. */
  #questions = new Map()

  write(job) {
    const content = contentOf(job)
    const message = { id: job.name, parts: [{ type: 'text', text: content.text }, ...partsOf(content)] }
    this.#posting = this.#posting.then(async () => {
      while (!this.world.over && !(await this.#post(message))) await sleep(RETRY_MS)
    })
  }

  writeAgain = this.write

  cut() {
    for (const { response } of this.streams) response.destroy()
  }

  async look({ anyway = false } = {}) {
    if (this.open.length === 0 && !anyway) return
    const session = await this.world.whileUp(() => this.world.gateway.http.session(this.localId))
    if (session) this.see([...this.#questions.values(), ...lastingIn(session.messages)])
    if (this.open.some(({ kind }) => kind === 'approval')) await this.world.whileUp(() => this.#approve())
  }

  async #post(message) {
    const stream = await this.world.whileUp(() => this.world.gateway.http.post({ id: this.localId, message }))
    if (stream) this.streams.push(stream)
    return stream?.response.statusCode === 200
  }

  /** A resumed stream ends at the open approval. */
  async #approve() {
    const stream = await this.world.gateway.http.resume(this.localId)
    await Promise.race([stream.closed, sleep(300)])
    stream.response.destroy()
    const asked = stream.chunks.findLast(({ type }) => type === 'tool-approval-request')
    if (!asked) return
    const { input } = stream.chunks.findLast(({ toolCallId, input }) => toolCallId === asked.toolCallId && input)
    this.#questions.set(asked.approvalId, { text: `${ASKING}: ${input.command}` })
    await this.#post(`/approve ${asked.approvalId}`)
  }
}

const lastingIn = (messages) =>
  messages.flatMap(({ role, parts }, index) =>
    role === 'assistant'
      ? {
          text: parts.map(({ text = '' }) => text).join(''),
          files: parts.flatMap(({ type, url }) => (type === 'file' ? [bytesOfDataUrl(url)] : [])),
          replyTo: /\bjob\d+/.exec(JSON.stringify(messages[index - 1]))?.[0],
        }
      : [],
  )
