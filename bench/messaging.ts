// What the gateway adds to a message's way, and whether 200 chats at once stay in order.
// Run: node scripts/build.js && node build/bench/messaging.js
import { availableParallelism, loadavg } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { PLATFORMS } from '../test/channels/suite/platforms.js'
import { Stage } from '../test/channels/suite/stage.js'

const WARM_UP = 20
const SAMPLES = 60
/** Keeps below Telegram's overall pace, and a chat's two messages more than its own pace apart. */
const GAP_MS = 50
const CHATS = 200
const WORDS = ['one', 'two', 'three']

/** The clock of the scripted agent's `clock` verb. */
const microseconds = () => Number(process.hrtime.bigint() / 1000n)
const medianMs = (values) => (values.toSorted((a, b) => a - b)[values.length >> 1] / 1000).toFixed(1)

/** The agent answers with the time of its prompt and ends the turn, so the way back includes that ending. */
async function roundTrip(phone) {
  let shownAt
  phone.fake.events.once('shown', () => {
    shownAt = microseconds()
  })
  const writtenAt = microseconds()
  const promptedAt = Number(await phone.ask('clock 1'))
  return { toPrompt: promptedAt - writtenAt, toSend: shownAt - promptedAt }
}

async function latencies(phones) {
  const trips = []
  for (const phone of phones) {
    trips.push(await roundTrip(phone))
    await sleep(GAP_MS)
  }
  const median = (key) => medianMs(trips.slice(WARM_UP).map((trip) => trip[key]))
  return `update to prompt ${median('toPrompt')} ms, end of turn to send ${median('toSend')} ms`
}

async function countInOrder(phones) {
  for (const word of WORDS) for (const phone of phones) phone.write(`echo ${word} ${phone.user}`)
  for (const phone of phones) await phone.sees(WORDS.at(-1))
  const answers = ({ texts }) => texts.filter((text) => !text.startsWith('Queued')).join()
  return phones.filter((phone) => answers(phone) === WORDS.map((word) => `${word} ${phone.user}`).join()).length
}

console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]}; medians of ${SAMPLES}`)
for (const name of ['telegram', 'wechat']) {
  let tearDown
  const owner = {
    teardown(cleanUp) {
      tearDown = cleanUp
    },
  }
  try {
    const stage = await Stage.start(owner, PLATFORMS[name], { allowFrom: ['*'] }, (config) => {
      config.gateway.logLevel = 'info'
    })
    const freshPhones = (length) => Array.from({ length }, () => stage.phone())
    const phones = freshPhones(WARM_UP + SAMPLES)
    console.log(`${name}, first message of a chat: ${await latencies(phones)}`)
    console.log(`${name}, second message: ${await latencies(phones)}`)
    const inOrder = await countInOrder(freshPhones(CHATS))
    const { violations } = stage.fake
    console.log(`${name}: ${inOrder} of ${CHATS} chats in order, ${violations.length} breaches of the platform's rules`)
    for (const violation of new Set(violations)) console.log(`  ${violation}`)
    if (inOrder < CHATS || violations.length > 0) process.exitCode = 1
  } finally {
    await tearDown?.()
  }
}
