// What a host adds to a turn, and many conversations at once over four hosts, all on loopback. Linux only.
//   node build/bench/cluster.js [conversations]
import { readdirSync, statSync } from 'node:fs'
import { loadavg } from 'node:os'
import { join } from 'node:path'
import { startCluster } from '../test/cluster/support.js'
import { steps, streamedWords } from '../test/support/prompts.js'
import { highWaterMb, quantile, scoped } from './measure.js'

const [TIMED_TURNS, TURNS_EACH, CHUNKS, GAP_MS] = [500, 3, 20, 50]
const count = Number(process.argv[2] ?? 1000)
const WORDS = streamedWords(CHUNKS).join('')

/** Not `chat.ask`, which would search all frames again at each one. */
function answersTo(chat, ...texts) {
  const ids = new Set(texts.map((text) => chat.send(text)))
  const answers = []
  return new Promise((resolve) => {
    chat.events.on('frame', function onFrame() {
      const frame = chat.frames.at(-1)
      if (!ids.has(frame.replyTo) || answers.push(frame.text ?? frame.message) < ids.size) return
      chat.events.off('frame', onFrame)
      resolve(answers)
    })
  })
}

/** The two take turns, so that both meet the same load. */
async function timeTurns(gateway) {
  const chats = { local: await gateway.socket('local'), remote: await gateway.socket('remote') }
  const times = { local: [], remote: [] }
  await chats.local.ask('/agent local')
  for (let turn = -100; turn < TIMED_TURNS; turn++) {
    for (const [where, chat] of Object.entries(chats)) {
      const startedAt = performance.now()
      await answersTo(chat, 'echo hi')
      if (turn >= 0) times[where].push(performance.now() - startedAt)
    }
  }
  const at = (share, list) => Number(quantile(list, share).toFixed(2))
  return Object.fromEntries(
    Object.entries(times).map(([where, list]) => [where, { p50: at(0.5, list), p99: at(0.99, list) }]),
  )
}

async function converse(chat, name) {
  const tags = Array.from({ length: TURNS_EACH }, (_, turn) => `${name}/${turn} `)
  const stream = { verb: 'stream', args: `${CHUNKS} ${GAP_MS}` }
  const answers = await answersTo(chat, ...tags.map((tag) => steps(tag, stream)))
  const expected = tags.map((tag) => tag + WORDS)
  return chat.streamed === expected.join('') && answers.every((text, turn) => text.trim() === expected[turn].trim())
}

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => {
    const found = statSync(join(folder, name), { throwIfNoEntry: false })
    return sum + (found?.isFile() ? found.size : 0)
  }, 0)
const megabytes = (bytes) => Number((bytes / 2 ** 20).toFixed(1))
const peakMb = ({ process }) => Math.round(highWaterMb(process.pid))

await scoped(async (scope) => {
  const loadBefore = loadavg()[0]
  const { nats, gateway, hosts } = await startCluster(scope, {
    names: ['one', 'two', 'three', 'four'],
    editGateway({ gateway, protocol }) {
      gateway.maxConcurrentSessions = 0
      protocol.agents.local.env = {}
    },
    editHost({ cluster, protocol }) {
      cluster.capacity = count
      Object.assign(protocol.agents.coder, { env: {}, sessionsPerProcess: 100 })
    },
  })
  const turnMs = await timeTurns(gateway)

  const chats = []
  for (let index = 0; index < count; index++) chats.push(await gateway.socket(`chat-${index}`))
  let peakOnDisk = 0
  const sampler = setInterval(() => {
    peakOnDisk = Math.max(peakOnDisk, bytesIn(nats.store))
  }, 250).unref()
  const startedAt = Date.now()
  const whole = (await Promise.all(chats.map(converse))).filter(Boolean).length
  const seconds = (Date.now() - startedAt) / 1000
  clearInterval(sampler)

  console.log({
    node: process.version,
    loadAverage: [loadBefore, loadavg()[0]],
    turnMs,
    conversations: { count, whole, seconds },
    byHost: (await gateway.call('status')).actors.flatMap(({ host }) => host?.conversations ?? []),
    brokerDiskMb: { peak: megabytes(peakOnDisk), end: megabytes(bytesIn(nats.store)) },
    peakMb: { gateway: peakMb(gateway), broker: peakMb(nats), hosts: hosts.map(peakMb) },
  })
  if (whole < count) process.exitCode = 1
})
