import t from 'tap'
import { textsOf } from '../host.js'
import { connected } from './harness.js'

t.test('a person is one sender and one chat, however WhatsApp addresses them', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const sender = { id: friend, aliases: [fake.lidOf(friend)], name: 'User 0998' }
  const first = fake.write(friend, 'hello', { sentAt: 1_700_000_000_000 })
  t.has(await gateway.read(first), { id: first.id, chat: friend, sender, text: 'hello', sentAt: 1_700_000_000_000 })
  for (const options of [
    { addressing: 'lid-only' },
    { addressing: 'phone' },
    { addressing: 'phone-only' },
    { device: 7 },
    { addressing: 'hosted', device: 99 },
  ]) {
    t.has(await gateway.read(fake.write(friend, 'again', options)), { chat: friend, sender }, JSON.stringify(options))
  }
  t.same(fake.askedAgain, [])
})

t.test('a chat that began without a number keeps its id once the number is known, also after a restart', async (t) => {
  const { fake, friend, gateway, online } = await connected(t)
  const lid = fake.lidOf(friend)
  t.has(await gateway.read(fake.write(friend, 'who?', { addressing: 'lid-only' })), { chat: lid, sender: { id: lid } })
  await gateway.stop()
  const restarted = await online()
  const known = await restarted.read(fake.write(friend, 'me', { addressing: 'phone' }))
  t.has(known, { chat: lid, sender: { id: friend, aliases: [lid] } })
  await restarted.send(lid, 'hello')
  t.same(textsOf(fake.shown(friend)), ['hello'])
})

t.test('the linked account is the owner in its own chat, and is not heard in any other', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const { account } = fake
  t.has(gateway.connector, { owner: account, account })
  for (const addressing of ['lid-only', 'phone-only']) {
    const note = await gateway.read(fake.write(account, 'note', { addressing }))
    t.has(note, { chat: account, sender: { id: account }, text: 'note' })
  }
  t.notOk(await gateway.read(fake.write(account, 'to a friend', { chat: friend })))
  t.notOk(await gateway.read(fake.write(account, 'to a group', { chat: fake.group(friend) })))
})

t.test('an echo of our own answer makes no message, even after a restart', async (t) => {
  const { fake, gateway, online } = await connected(t)
  const { messageId } = await gateway.send(fake.account, 'an answer')
  t.same(textsOf(fake.shown(fake.account)), ['an answer'])
  await gateway.stop()
  const restarted = await online()
  t.notOk(await restarted.read(fake.write(fake.account, 'an answer', { id: messageId })))
  await fake.confirmed(fake.write(fake.account, 'from WhatsApp Web', { id: '3EB0123456789ABCDEF012' }))
  t.same(textsOf([...gateway.received, ...restarted.received]), ['from WhatsApp Web'])
})

t.test('in a group we are addressed by a mention, a reply or a command of ours', async (t) => {
  const { fake, owner, friend, gateway } = await connected(t)
  const chat = fake.group(owner, friend)
  const say = (text, options) => gateway.read(fake.write(friend, text, { chat, ...options }))
  const mention = (jid) => say(`@${Number.parseInt(jid, 10)} look`, { mentions: [jid] })

  t.has(await say('lunch?'), { chat, sender: { id: friend }, group: { addressed: false } })
  t.has(await mention(fake.lidOf(fake.account)), { text: 'look', group: { addressed: true } })
  t.has(await mention(fake.account), { text: 'look', group: { addressed: true } })
  t.has(await mention(owner), { text: '@12025550999 look', group: { addressed: false } })
  t.has(await mention(fake.account.replace('s.whatsapp.net', 'lid')), { group: { addressed: false } })
  t.has(await say('/Status'), { group: { addressed: true } })
  t.has(await say('/shrug'), { group: { addressed: false } })
  await gateway.send(chat, 'done')
  t.has(await say('thanks', { quote: fake.shown(chat)[0] }), { quote: 'done', group: { addressed: true } })
})

t.test('two members of a group who use the same id make two messages', async (t) => {
  const { fake, owner, friend, gateway } = await connected(t)
  const options = { chat: fake.group(owner, friend), id: '3A0011223344556677AA' }
  const first = await gateway.read(fake.write(owner, 'one', options))
  const second = await gateway.read(fake.write(friend, 'two', options))
  t.not(first.id, second.id)
})

t.test('a quote comes from the message, or else from our records', async (t) => {
  const { fake, friend, gateway } = await connected(t, { recall: async (chat, id) => `${id} in ${chat}` })
  const quoteOf = async (message) =>
    (await gateway.read(fake.write(friend, 'this', { quote: { id: 'X1', message } }))).quote
  t.equal(await quoteOf({ conversation: 'earlier' }), 'earlier')
  t.equal(await quoteOf({ documentMessage: { fileName: 'a.pdf', caption: 'see' } }), '[file: a.pdf] see')
  t.equal(await quoteOf({}), `X1 in ${friend}`)
})

t.test('wrappers are opened, and what is not text is described', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const document = { documentMessage: { fileName: '周报 (1).docx', caption: 'read' } }
  const cases = [
    [{ ephemeralMessage: { message: { extendedTextMessage: { text: 'fleeting' } } } }, 'fleeting', []],
    [{ viewOnceMessageV2: { message: { imageMessage: { caption: 'look' } } } }, 'look', [{ kind: 'image' }]],
    [{ documentWithCaptionMessage: { message: document } }, 'read', [{ kind: 'file', name: '周报 (1).docx' }]],
    [{ audioMessage: { ptt: true } }, '', [{ kind: 'voice' }]],
    [{ audioMessage: { seconds: 200 } }, '', [{ kind: 'file' }]],
    [{ videoMessage: { caption: 'clip' } }, 'clip', [{ kind: 'video' }]],
    [{ locationMessage: { name: 'Pier', degreesLatitude: 0, degreesLongitude: 9.5 } }, '[location: Pier; 0, 9.5]', []],
    [{ contactMessage: { displayName: 'Ann', vcard: 'TEL:1' } }, '[contact: Ann]\nTEL:1', []],
    [{ pollCreationMessageV3: { name: 'When?', options: [{ optionName: 'Now' }] } }, '[poll: When?]\n- Now', []],
    [{ orderMessage: { orderId: '1' } }, '[a kind of WhatsApp message that the gateway cannot read]', []],
  ]
  for (const [message, ...expected] of cases) {
    const { text, attachments } = await gateway.read(fake.post(friend, message))
    t.same([text, attachments.map(({ mediaType, ref, ...named }) => named)], expected)
  }
  const viewOnce = fake.post(friend, null)
  t.match(await fake.until(() => gateway.received.find(({ id }) => id === viewOnce.id)), { text: /view-once/ })
  t.equal(gateway.received.length, cases.length + 1, 'each is handed over once')
})

t.test('edits, deletions, reactions and status posts make no message', async (t) => {
  const { fake, friend, gateway } = await connected(t)
  const key = { id: 'X1', remoteJid: fake.account, fromMe: true }
  const edit = { protocolMessage: { type: 14, key, editedMessage: { conversation: 'changed' } } }
  fake.post(friend, edit)
  fake.post(friend, { editedMessage: { message: edit } })
  fake.post(friend, { secretEncryptedMessage: { targetMessageKey: key } })
  fake.post(friend, { protocolMessage: { type: 0, key } })
  fake.post(friend, { reactionMessage: { key, text: '👍' } })
  fake.write(friend, 'on holiday', { chat: 'status@broadcast' })
  await fake.confirmed(fake.write(friend, 'real'))
  t.same(textsOf(gateway.received), ['real'])
})
