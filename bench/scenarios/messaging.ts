// The four messaging channels, each against its platform's fake, with no merge window.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { PLATFORMS } from '../../test/support/platforms.js'
import { streamedWords } from '../../test/support/prompts.js'
import { Stage } from '../../test/support/stage.js'
import { sentence } from '../inputs.js'
import { cpuMs, median, microseconds, range, timed } from '../measure.js'

export const startStage = (scope, name, edit = () => {}) =>
  Stage.start(scope, PLATFORMS[name], { allowFrom: ['*'] }, (config, ...rest) => {
    config.gateway.logLevel = 'info'
    edit(config, ...rest)
  })

/** Keeps below every platform's overall pace. */
const GAP_MS = { whatsapp: 210, lark: 140 }

/** The agent answers with the time of its prompt, and ends the turn. */
async function roundTrip(phone) {
  let shownAt
  phone.fake.events.once('shown', () => {
    shownAt = microseconds()
  })
  const writtenAt = microseconds()
  const promptedAt = Number(await phone.ask('clock 1'))
  assert.ok(writtenAt < promptedAt && promptedAt < shownAt)
  return { toPrompt: (promptedAt - writtenAt) / 1000, toSend: (shownAt - promptedAt) / 1000 }
}

const scenariosOf = (name) => [
  {
    name: `${name}: turns`,
    size: 6,
    async run(scope, size) {
      const stage = await startStage(scope, name)
      const phones = range(size).map(() => stage.phone())
      const rounds = [[], []]
      for (const trips of rounds) {
        await sleep(1100)
        for (const phone of phones) {
          trips.push(await roundTrip(phone))
          await sleep(GAP_MS[name] ?? 50)
        }
      }
      const medianOf = (round, key) => median(rounds[round].map((trip) => trip[key]))
      return {
        'new chat to prompt ms': medianOf(0, 'toPrompt'),
        'message to prompt ms': medianOf(1, 'toPrompt'),
        'end to send ms': medianOf(1, 'toSend'),
      }
    },
  },
  {
    name: `${name}: burst of chunks`,
    size: 1000,
    async run(scope, size) {
      const stage = await startStage(scope, name)
      await stage.phone().ask('echo warm')
      const [phones, { pid }] = [range(4).map(() => stage.phone()), stage.gateway.process]
      const before = cpuMs(pid)
      for (const phone of phones) await phone.write(`stream ${size / 2}`)
      for (const phone of phones) await phone.sees(`w${size / 2 - 1}`)
      const words = streamedWords(size / 2).map((word) => word.trim())
      for (const phone of phones) assert.deepEqual(phone.texts.join(' ').match(/w\d+/g), words)
      return { 'CPU µs a chunk': ((cpuMs(pid) - before) * 1000) / (2 * size) }
    },
  },
  {
    name: `${name}: chats at once`,
    size: 20,
    async run(scope, size) {
      const stage = await startStage(scope, name)
      const chats = range(size).map(() => ({ phone: stage.phone(), texts: [sentence(), sentence()] }))
      const answers = ({ texts }) => texts.filter((text) => !text.startsWith('Queued'))
      const before = cpuMs(stage.gateway.process.pid)
      const ms = await timed(async () => {
        for (const n of [0, 1]) for (const { phone, texts } of chats) await phone.write(`echo ${texts[n]}`)
        for (const { phone } of chats) while (answers(phone).length < 2) await sleep(50)
      })
      for (const { phone, texts } of chats) assert.deepEqual(answers(phone), texts)
      assert.deepEqual(stage.fake.violations, [])
      return { 'ms a chat': ms / size, 'CPU ms a message': (cpuMs(stage.gateway.process.pid) - before) / (2 * size) }
    },
  },
]

export default Object.keys(PLATFORMS).flatMap(scenariosOf)
