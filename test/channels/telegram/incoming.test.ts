import t from 'tap'
import { textsOf } from '../host.js'
import { online } from './harness.js'

t.test('a private message arrives as written, with its sender and time', async (t) => {
  const { telegram, owner, read } = await online(t, { fake: { now: () => 1_700_000_000_000 } })
  t.hasStrict(await read(telegram.write(owner, 'a < b  \n你好')), {
    chat: telegram.chatOf(owner),
    sender: { id: owner, name: `User ${owner}` },
    text: 'a < b  \n你好',
    sentAt: 1_700_000_000_000,
    group: undefined,
  })
})

t.test('the same words twice are two messages, and a redelivery is the same one', async (t) => {
  const { telegram, owner, read } = await online(t)
  const handle = telegram.write(owner, 'yes')
  const { id } = await read(handle)
  t.not((await read(telegram.write(owner, 'yes'))).id, id)
  t.equal((await read(telegram.redeliver(handle))).id, id)
})

t.test('in a group, mentions and commands for us are addressed and lose our name', async (t) => {
  const { telegram, owner, read } = await online(t)
  const chat = telegram.group()
  for (const [written, text, addressed] of [
    ['lunch?', 'lunch?', false],
    ['@Tia_Test_Bot fix it', 'fix it', true],
    ['👨‍👩‍👧 so @tia_test_bot fix it @Tia_Test_Bot', '👨‍👩‍👧 so fix it', true],
    ['@Tia_Test_Bot2 fix it', '@Tia_Test_Bot2 fix it', false],
    ['write to me@Tia_Test_Bot', 'write to me@Tia_Test_Bot', false],
    ['/model@tia_test_bot fast', '/model fast', true],
    ['/msg-start@Tia_Test_Bot', '/msg-start', true],
    ['@Tia_Test_Bot /review', '/review', true],
    ['/Status', '/Status', true],
    ['/weather', '/weather', false],
  ]) {
    t.hasStrict(await read(telegram.write(owner, written, { chat })), { chat, text, group: { addressed } }, written)
  }
  const entities = [{ type: 'text_mention', offset: 0, length: 3, user: telegram.bot }]
  t.hasStrict(await read(telegram.post(owner, { text: 'Tia go', entities }, { chat })), {
    text: 'go',
    group: { addressed: true },
  })
})

t.test('commands to other bots, notices, edits and our own words are confirmed and start nothing', async (t) => {
  const { telegram, owner, received } = await online(t)
  const chat = telegram.group()
  telegram.write(owner, '/status@OtherBot', { chat })
  telegram.write(owner, '/status@OtherBot')
  telegram.post(owner, { new_chat_members: [telegram.bot] }, { chat })
  telegram.post(owner, { pinned_message: {} })
  telegram.post(owner, { text: 'an echo', from: telegram.bot }, { chat })
  telegram.edit(telegram.write(owner, '/home@nas is full'), 'changed')
  await telegram.confirmed(telegram.write(owner, '/start'))
  t.strictSame(textsOf(received), ['/home@nas is full', '/help'])
})

t.test('a reply carries what it quotes, and a reply to us is addressed', async (t) => {
  const { telegram, owner, friend, connector, read } = await online(t)
  const chat = telegram.group()
  await connector.send(chat, { key: 'k', text: 'Use <b>plan B</b>' })
  const [ours] = telegram.shown(chat)
  t.hasStrict(await read(telegram.write(owner, 'why?', { chat, quote: ours })), {
    quote: 'Use plan B',
    group: { addressed: true },
  })
  const selection = { text: 'this?', quote: { text: 'plan B', position: 4 } }
  t.equal((await read(telegram.post(owner, selection, { chat, quote: ours }))).quote, 'plan B')

  const photo = telegram.post(friend, { photo: [{}] }, { chat })
  await telegram.confirmed(photo)
  t.hasStrict(await read(telegram.write(owner, 'nice', { chat, quote: photo })), {
    quote: '[Image]',
    group: { addressed: false },
  })
})

t.test('a topic is a chat of its own, and a chain of replies is not', async (t) => {
  const { telegram, owner, connector, read } = await online(t)
  const group = telegram.group()
  const topic = telegram.topic(group, telegram.bot)
  const message = await read(telegram.write(owner, 'hello', { chat: topic }))
  t.hasStrict(message, { chat: topic, quote: undefined, group: { addressed: false } })
  await connector.send(message.chat, { key: 'k', text: 'here' })
  t.strictSame([telegram.shown(topic).length, telegram.shown(group).length], [1, 0])
  t.equal((await read(telegram.post(owner, { text: 'so', message_thread_id: 9 }, { chat: group }))).chat, group)
})

t.test('an anonymous admin is the group, not the stand-in that all of them share', async (t) => {
  const { telegram, owner, read } = await online(t)
  const chat = telegram.group()
  t.strictSame((await read(telegram.write(owner, 'hi', { chat, anonymous: true }))).sender, { id: chat, name: 'Team' })
})

t.test('media come as attachments, with the caption as text', async (t) => {
  const { telegram, owner, read } = await online(t)
  for (const [fields, text, attachment] of [
    [{ photo: [{}], caption: '@Tia_Test_Bot look' }, 'look', { kind: 'image' }],
    [{ voice: {} }, '', { kind: 'voice' }],
    [{ video_note: {} }, '', { kind: 'video' }],
    [{ video: { file_name: 'a.mp4' } }, '', { kind: 'video', name: 'a.mp4' }],
    [{ animation: { file_name: 'b.mp4' }, document: {} }, '', { kind: 'video', name: 'b.mp4' }],
    [{ audio: { file_name: 'c.mp3' } }, '', { kind: 'file', name: 'c.mp3' }],
    [{ document: { file_name: 'd.png', mime_type: 'image/png' } }, '', { kind: 'image', name: 'd.png' }],
    [{ document: { file_name: '周报 (1).docx' }, caption: 'read' }, 'read', { kind: 'file', name: '周报 (1).docx' }],
  ]) {
    const message = await read(telegram.post(owner, fields))
    t.strictSame([message.text, message.attachments.map(({ mediaType, ref, ...named }) => named)], [text, [attachment]])
  }
})

t.test('other kinds of message, and the address behind a link, come as text', async (t) => {
  const { telegram, owner, read } = await online(t)
  const location = { latitude: 52.5, longitude: 13.4 }
  const link = { type: 'text_link', offset: 4, length: 4, url: 'https://x.test/a' }
  for (const [fields, text] of [
    [{ sticker: { emoji: '👍' } }, '[Sticker: 👍]'],
    [{ location }, '[Location: 52.5, 13.4]'],
    [{ location, venue: { title: 'Café', address: 'Main St' } }, '[Location: Café; Main St; 52.5, 13.4]'],
    [{ contact: { first_name: 'Ada', phone_number: '+100' } }, '[Contact: Ada; +100]'],
    [{ poll: { question: 'Ship?', options: [{ text: 'Yes' }, { text: 'No' }] } }, '[Poll: Ship?; Yes; No]'],
    [{ dice: { emoji: '🎲', value: 4 } }, '[Dice: 🎲 4]'],
    [{ paid_media: {}, caption: 'buy' }, '[A kind of message that cannot be read here] buy'],
    [{ text: 'see this page', entities: [link] }, 'see this (https://x.test/a) page'],
  ]) {
    t.equal((await read(telegram.post(owner, fields))).text, text)
  }
})

t.test('every picture of an album and every part of a long paste arrives', async (t) => {
  const { telegram, owner, connector, received, read } = await online(t)
  await telegram.confirmed(telegram.album(owner, 3, 'compare').at(-1))
  t.strictSame(
    received.map(({ text, attachments }) => [text, attachments.length]),
    ['compare', '', ''].map((text) => [text, 1]),
  )
  const paste = 'some words '.repeat(800)
  const parts = []
  for (const part of telegram.paste(owner, paste)) parts.push((await read(part)).text)
  t.equal(parts.join(''), paste)
  t.ok(parts.slice(0, -1).every(({ length }) => length >= connector.capabilities.pasteCutLength))
})
