import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

const ROUNDS = 50
const CHATS = 10
const SEED = Number(process.env.SEED ?? 1)

/** Most rounds wait until the channel is online. The others hit a thread that is still starting. */
const PLAN = fc.sample(
  fc.record({
    online: fc.nat(9).map((n) => n < 7),
    // Mostly an early moment, when the message is on its way.
    afterMs: fc.nat(100).map((n) => (n / 100) ** 2 * 300),
  }),
  { seed: SEED, numRuns: ROUNDS, unbiased: true },
)

t.jobs = 2

for (const name of ['lark', 'whatsapp']) {
  t.test(`${name}: ${ROUNDS} terminations lose no login, message or reply (seed ${SEED})`, async (t) => {
    const stage = await Stage.start(t, PLATFORMS[name])
    const { fake, gateway, home } = stage
    const chats = Array.from({ length: CHATS }, () => ({ phone: stage.phone(), words: [] }))

    async function write({ phone, words }, word) {
      words.push(word)
      await phone.write(`echo ${word}`)
    }

    for (const [round, { online, afterMs }] of PLAN.entries()) {
      if (online) await stage.online()
      await write(chats[round % CHATS], `word${round}`)
      // This waits for nothing: it picks the moment.
      await sleep(afterMs)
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
