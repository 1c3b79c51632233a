import { once } from 'node:events'
import t from 'tap'
import { VIEW_ONCE } from '../../../src/channels/whatsapp/content.js'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'
import { textsOf } from '../host.js'
import { connected, setUp } from './harness.js'

for (const endOfBacklog of [true, false]) {
  t.test(
    `what came while we were down is stored in order, before what is live, ${endOfBacklog ? 'with' : 'without'} an end mark`,
    async (t) => {
      const { fake, friend, start } = await setUp(t)
      fake.switches.endOfBacklog = endOfBacklog
      fake.write(friend, 'one', { sentAt: Date.now() - 6 * 3_600_000 })
      fake.write(friend, 'two', { chat: fake.group(friend) })
      fake.write(friend, 'three')
      const live = once(fake.events, 'logged-in').then(() => [
        fake.write(friend, 'four'),
        fake.post(friend, null),
        fake.write(friend, 'five', { addressing: 'lid-only' }),
      ])
      const gateway = await start()
      await Promise.all((await live).map(fake.confirmed))
      t.same(textsOf(gateway.received), ['one', 'two', 'three', 'four', VIEW_ONCE.text, 'five'])
    },
  )
}

for (const place of ['chat', 'group']) {
  t.test(`a message in a ${place} that could not be stored comes again, and can still be read`, async (t) => {
    const { fake, friend, gateway, start } = await connected(t, {
      receive: () => Promise.reject(new Error('disk full')),
    })
    const message = fake.write(friend, 'keep me', { chat: place === 'group' ? fake.group(friend) : undefined })
    t.match(await gateway.ended, { message: 'disk full', failure: undefined })
    const restarted = await start()
    await fake.confirmed(message)
    t.same(textsOf(restarted.received), ['keep me'])
    t.same(fake.askedAgain, [])
  })
}

t.test('a copy has the id of the original, and the same ciphertext is not handed over twice', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const message = fake.write(friend, 'yes')
  await fake.confirmed(message)
  t.has(await gateway.read(fake.redeliver(message)), { id: message.id, text: 'yes' })
  t.notOk(await gateway.read(fake.redeliver(message, { sameCiphertext: true })))
})

t.test('a message that cannot be decrypted is asked for again, and only the real one counts', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const message = fake.write(friend, 'second try', { garbled: true })
  await fake.confirmed(message)
  t.same(fake.askedAgain, [message.id])
  t.same(textsOf(gateway.received), ['second try'])
})

for (const [place, withheld] of Object.entries({ chat: true, group: 'bare' })) {
  t.test(
    `a message in a ${place} that only the phone got is asked for, and stored before its copy is confirmed`,
    async (t) => {
      const { fake, friend, gateway, start } = await connected(t, {
        receive: () => Promise.reject(new Error('disk full')),
      })
      const chat = place === 'group' ? fake.group(friend) : undefined
      const message = fake.write(friend, 'by way of the phone', { chat, withheld })
      await fake.confirmed(message)
      t.ok(message.passedOn, 'the phone was asked before the receipt')
      t.match(await gateway.ended, { message: 'disk full' })
      const restarted = await start()
      await fake.confirmed(message.passedOn)
      t.match(restarted.received, {
        length: 1,
        0: { text: 'by way of the phone', chat: chat ?? friend, sender: { id: friend } },
      })
    },
  )
}

t.test('only our own phone can pass a message on, and a damaged copy costs no other', async (t) => {
  const { fake, friend, stranger, gateway } = await connected(t)
  const copy = { key: { id: 'COPY', remoteJid: friend }, message: { conversation: 'from a friend' } }
  const withOurDigits = fake.lidOf(fake.account).replace('@lid', '@s.whatsapp.net')
  t.notOk(await gateway.read(fake.passOn([copy], { from: stranger })))
  t.notOk(await gateway.read(fake.passOn([copy], { from: withOurDigits, addressing: 'phone-only' })))
  t.has(await gateway.read(fake.passOn([Buffer.from([10, 99, 1]), copy])), { text: 'from a friend' })
})

t.test("the phone's copy of a group message does not run again, though it names the author by number", async (t) => {
  const stage = await Stage.start(t, PLATFORMS.whatsapp, { groupRequireMention: false })
  const { fake, home } = stage
  const author = fake.user(1)
  const chat = fake.group(author)
  const { id, message } = fake.write(author, 'echo once', { chat })
  await fake.confirmed(fake.passOn([{ key: { id, remoteJid: chat }, participant: author, message }]))
  fake.write(author, 'echo next', { chat })
  await stage.phone(chat).sees(/^next$/)
  t.same(home.prompts(), ['echo once', 'echo next'])
})

t.test('a send that starts while a message is being stored leaves the session whole', async (t) => {
  const answers = []
  const receive = async ([{ chat, text }]) => void answers.push(gateway.send(chat, `re ${text}`))
  const { fake, friend, gateway } = await connected(t, { receive })
  await Promise.all(['1', '2', '3', '4'].map((text) => fake.confirmed(fake.write(friend, text))))
  await Promise.all(answers)
  t.same(textsOf(fake.shown(friend)), ['re 1', 're 2', 're 3', 're 4'])
  t.same([fake.undecrypted, fake.askedAgain], [[], []])
})

t.test('answers to a backlog are readable, though they start a new session while it is of the old one', async (t) => {
  const { fake, friend, start } = await setUp(t)
  for (const words of [['1'], ['2', '3', '4'], ['5', '6', '7']]) {
    const written = words.map((text) => fake.write(friend, text))
    const answers = []
    const receive = async ([{ chat, text }]) => void answers.push(gateway.online().then(() => gateway.send(chat, text)))
    const gateway = await start({ receive })
    await Promise.all(written.map(fake.confirmed))
    await Promise.all(answers)
    await gateway.stop()
  }
  t.same([fake.undecrypted, fake.askedAgain], [[], []])
  t.equal(fake.shown(friend).length, 7)
})
