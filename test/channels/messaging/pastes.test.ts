import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

const CUT = 4096

const stage = await Stage.start(t, PLATFORMS.telegram, { mergeDebounceMs: 50 })
const { fake, home } = stage
const mention = `@${fake.bot.username} `
const promptWith = async (start) => (await home.prompted(start)).text

t.test('a paste that Telegram cut is one prompt, also when its pieces come in different polls', async (t) => {
  const pasted = `private${'0123456789'.repeat(900)}`
  for (const piece of fake.paste(fake.user(1), pasted)) await fake.confirmed(piece)
  t.ok((await promptWith('private')) === pasted)
})

t.test('a paste that was cut at a line break gets it back', async (t) => {
  const pieces = [`lines${'a'.repeat(3900)}`, 'the last line']
  for (const piece of pieces) fake.write(fake.user(2), piece)
  t.ok((await promptWith('lines')) === pieces.join('\n'))
})

t.test('in a group the mention in the first piece counts for all, and adds no line break', async (t) => {
  const chat = fake.group()
  fake.write(fake.user(3), `${mention}grouped`.padEnd(CUT, 'a'), { chat })
  fake.write(fake.user(3), 'the rest', { chat })
  t.equal((await promptWith('grouped')).slice(-12), 'aaaathe rest')
})

t.test('pastes in two groups at once both keep their ends', async (t) => {
  const chats = [fake.group(), fake.group()]
  for (const [n, chat] of chats.entries()) fake.write(fake.user(4), `${mention}start${n}`.padEnd(CUT, 'a'), { chat })
  for (const [n, chat] of chats.entries()) fake.write(fake.user(4), `end${n}`, { chat })
  for (const n of chats.keys()) t.equal((await promptWith(`start${n}`)).slice(-4), `end${n}`)
})

stage.checkAtEnd(t)
