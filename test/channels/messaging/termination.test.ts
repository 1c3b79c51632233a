import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { PLATFORMS } from '../suite/platforms.js'
import { Stage } from '../suite/stage.js'

const ROUNDS = 50
const CHATS = 10
const SEED = Number(process.env.TERMINATION_SEED ?? 1)

/** Park and Miller's generator: numbers between 0 and 1. */
function seeded(seed) {
  let state = seed
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}

t.jobs = 2

for (const name of ['lark', 'whatsapp']) {
  t.test(`${name}: ${ROUNDS} terminations lose no login, message or reply (seed ${SEED})`, async (t) => {
    const stage = await Stage.start(t, PLATFORMS[name])
    const { fake, gateway, home } = stage
    const random = seeded(SEED)
    const chats = Array.from({ length: CHATS }, () => ({ phone: stage.phone(), words: [] }))

    async function write({ phone, words }, word) {
      words.push(word)
      await phone.write(`echo ${word}`)
    }

    for (let round = 0; round < ROUNDS; round++) {
      // The other rounds hit a thread that is still starting.
      if (random() < 0.7) await stage.online()
      await write(chats[round % CHATS], `word${round}`)
      // This waits for nothing: it picks the moment, mostly an early one, when the message is on its way.
      await sleep(random() ** 2 * 300)
      await gateway.call('restart', 'channel/chat', true)
    }

    await stage.online()
    for (const [n, chat] of chats.entries()) await write(chat, `last${n}`)
    for (const { phone, words } of chats) for (const word of words) await phone.sees(new RegExp(`^${word}$`))
    const answers = chats.map(({ phone }) => phone.texts.filter((text) => !text.startsWith('Queued')))
    const written = chats.map(({ words }) => words)
    t.same(answers.flat().sort(), written.flat().sort(), 'each is answered once')
    t.same(answers, written, 'in the order in which they were written')
    t.equal(home.prompts().length, ROUNDS + CHATS, 'nothing ran twice')
    t.equal((await gateway.actor('channel/chat')).restarts, ROUNDS, 'it never crashed by itself')
    t.same(fake.undecrypted ?? [], [], 'the phones could decrypt every reply')
    stage.check(t)
  })
}
