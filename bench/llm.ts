// Streams from the mock model into many conversations at once, and reports the gateway's memory. Linux only.
//   node build/bench/llm.js [conversations] [chat|responses|anthropic|gemini]
import { readFileSync } from 'node:fs'
import { Model } from '../test/fakes/model.js'
import { formatsAt, startLlm } from '../test/protocols/llm/harness.js'

const CHUNKS = 200
const GAP_MS = 100
const [count = 500, format = 'chat'] = process.argv.slice(2)

const cleanups = []
const scope = { teardown: (cleanup) => cleanups.push(cleanup) }
try {
  const model = await Model.start(scope)
  const gateway = await startLlm(scope, formatsAt(model.url)[format])
  const megabytes = (field) =>
    Math.round(readFileSync(`/proc/${gateway.process.pid}/status`, 'utf8').match(`${field}:\\s+(\\d+)`)[1] / 1024)
  const idleMb = megabytes('VmRSS')
  const chats = await Promise.all(Array.from({ length: count }, (_, index) => gateway.socket(`chat-${index}`)))
  const expected = Array.from({ length: CHUNKS }, (_, index) => `w${index}`).join(' ')

  let streaming = 0
  let mostAtOnce = 0
  const converse = async (chat) => {
    // Not `chat.ask`, which would search all frames again at each one.
    const arrival = (test) =>
      new Promise((resolve) => chat.events.on('frame', () => test(chat.frames.at(-1)) && resolve(chat.frames.at(-1))))
    const id = chat.send(`[[slow ${CHUNKS} ${GAP_MS}]]`)
    const ended = arrival(({ replyTo }) => replyTo === id)
    await Promise.race([arrival(({ type }) => type === 'text-delta'), ended])
    mostAtOnce = Math.max(mostAtOnce, ++streaming)
    const { text } = await ended
    streaming--
    return text?.trim() === expected
  }
  const startedAt = Date.now()
  const whole = (await Promise.all(chats.map(converse))).filter(Boolean).length
  const seconds = (Date.now() - startedAt) / 1000
  console.log({ node: process.version, format, mostAtOnce, whole, seconds, idleMb, peakMb: megabytes('VmHWM') })
  if (whole < chats.length) process.exitCode = 1
} finally {
  for (const cleanup of cleanups.toReversed()) await cleanup()
}
