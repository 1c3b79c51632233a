import t from 'tap'
import { held, textsOf } from '../host.js'
import { online } from './harness.js'

t.test('a private text arrives whole, though it was cut inside a character', async (t) => {
  const { lark, owner, chat, read } = await online(t)
  const text = '  你好 👨‍👩‍👧\n    indented'
  const handle = lark.write(owner, text)
  const sender = { id: owner, aliases: [owner.replace('ou_', 'on_')] }
  t.has(await read(handle), { id: handle.id, chat, sender, text, group: undefined, quote: undefined })
})

t.test('a post gives its words, links, code and pictures, also under a locale', async (t) => {
  const { lark, owner, read } = await online(t)
  const mentions = [{ key: '@_user_1', name: 'Tia', id: lark.bot }]
  const post = {
    title: '',
    content: [
      [
        { tag: 'at', user_id: '@_user_1', user_name: 'Tia' },
        { tag: 'text', text: ' see ' },
        { tag: 'a', text: 'this', href: 'https://x.test/a_b' },
      ],
      [{ tag: 'code_block', language: 'PYTHON', text: 'if a:\n    b()\n' }],
      [{ tag: 'hr' }],
      [{ tag: 'img', image_key: 'img_1' }],
      [{ tag: 'media', file_key: 'file_1' }],
    ],
  }
  const text = 'see this (https://x.test/a_b)\n```python\nif a:\n    b()\n```\n---'
  const attachments = [{ kind: 'image' }, { kind: 'video' }]
  t.has(await read(lark.post(owner, 'post', post, { mentions })), { text, attachments })
  const titled = { en_us: { title: 'Plan', content: [[{ tag: 'text', text: 'go' }]] } }
  t.equal((await read(lark.post(owner, 'post', titled))).text, 'Plan\ngo')
})

t.test('files are attachments, and every other kind is a line of text', async (t) => {
  const { lark, owner, read } = await online(t)
  for (const [type, content, text, attachment] of [
    ['image', { image_key: 'i' }, /^$/, { kind: 'image' }],
    ['file', { file_key: 'f', file_name: '周报 (1).docx' }, /^$/, { kind: 'file', name: '周报 (1).docx' }],
    ['audio', { file_key: 'f', duration: 2000 }, /^$/, { kind: 'voice' }],
    ['media', { file_key: 'f', image_key: 'i', file_name: 'a.mp4' }, /^$/, { kind: 'video', name: 'a.mp4' }],
    ['sticker', { file_key: 'f' }, /Sticker/],
    ['interactive', { elements: [{ tag: 'markdown', content: 'Build failed' }] }, /Build failed/],
    ['merge_forward', 'Merged and Forwarded Message', /Forwarded/],
    ['location', { name: 'Pier', latitude: '1.5', longitude: '2.5' }, /Pier.*1\.5.*2\.5/],
    ['share_chat', { chat_id: 'oc_other' }, /oc_other/],
    ['hologram', {}, /unsupported/],
    ['text', 'no JSON', /cannot be read/],
    ['post', {}, /cannot be read/],
  ]) {
    t.match(await read(lark.post(owner, type, content)), { text, attachments: attachment && [attachment] }, type)
  }
})

t.test('notices and what apps write are acknowledged, and go no further', async (t) => {
  const { lark, owner, received } = await online(t)
  await lark.confirmed(lark.post(owner, 'system', { template: '{from_user} joined' }))
  await lark.confirmed(lark.write(lark.bot.open_id, 'echo', { senderType: 'app' }))
  t.strictSame(received, [])
})

t.test('in a group we are addressed by our mention, a reply to us or a command of ours', async (t) => {
  const { lark, owner, friend, connector, read } = await online(t)
  const chat = lark.group()
  await connector.send(chat, { key: 'a', text: 'done' })
  for (const [typed, text, addressed, quote] of [
    ['@Tia fix\n    this  now', 'fix\n    this  now', true],
    [`ask @${friend} and @Tia`, `ask @${friend} and`, true],
    [`@${friend} lunch?`, `@${friend} lunch?`, false],
    ['@all lunch?', '@all lunch?', false],
    ['/MSG_start', '/MSG_start', true],
    [`/status @${friend}`, `/status @${friend}`, false],
    ['/deploy', '/deploy', false],
    ['thanks', 'thanks', true, lark.shown(chat)[0]],
    ['agreed', 'agreed', false, lark.write(friend, 'pizza', { chat })],
  ]) {
    t.has(await read(lark.write(owner, typed, { chat, quote })), { chat, text, group: { addressed } }, typed)
  }
})

t.test('the tenth mention is not taken for the first', async (t) => {
  const { lark, owner, read } = await online(t)
  const others = Array.from({ length: 10 }, (_, n) => `@${lark.user(n)}`).join(' ')
  t.equal((await read(lark.write(owner, `@Tia ${others}`, { chat: lark.group() }))).text, others)
})

t.test('a quote is recalled, and its message is not overtaken meanwhile', async (t) => {
  const recalling = held()
  const recall = (chat, id) => recalling.hold().then(() => `${chat} ${id}`)
  const { lark, owner, chat, connector, received, read } = await online(t, { recall })
  const { messageId } = await connector.send(chat, { key: 'a', text: 'done' })
  lark.write(owner, 'first', { quote: { id: messageId } })
  const second = lark.write(owner, 'second')
  await recalling.called
  await connector.send(chat, { key: 'b', text: 'a round trip' })
  recalling.release()
  await read(second)
  t.strictSame(textsOf(received), ['first', 'second'])
  t.equal(received[0].quote, `${chat} ${messageId}`)
})

t.test('a quote that the gateway never saw is named as such', async (t) => {
  const { lark, owner, read } = await online(t)
  t.match((await read(lark.write(owner, 'why?', { quote: { id: 'om_old' } }))).quote, /cannot be read/)
})

t.test('a thread is one chat from its first message on, and is answered inside', async (t) => {
  const { lark, owner, connector, read } = await online(t)
  const group = lark.group()
  const opening = lark.write(owner, '@Tia plan', { chat: group, opensTopic: true })
  const chat = lark.topic(group, opening)
  t.equal((await read(opening)).chat, chat)
  t.has(await read(lark.write(owner, 'more', { chat })), { chat, quote: undefined })
  await connector.send(chat, { key: 'a', text: 'inside' })
  t.strictSame([textsOf(lark.shown(chat)), lark.shown(group)], [['inside'], []])
})

t.test('a thread under our answer is addressed to us, and quotes that answer', async (t) => {
  const { lark, owner, connector, read } = await online(t, { recall: async (chat) => `answer in ${chat}` })
  const group = lark.group()
  await connector.send(group, { key: 'a', text: 'done' })
  const chat = lark.topic(group, lark.shown(group)[0])
  const expected = { chat, group: { addressed: true }, quote: `answer in ${group}` }
  t.has(await read(lark.write(owner, 'why?', { chat })), expected)
})

t.test('a message that was taken gets a reaction', async (t) => {
  const { lark, owner, connector, read } = await online(t)
  const handle = lark.write(owner, 'hi')
  const { chat, id } = await read(handle)
  await connector.markReceived(chat, id)
  t.strictSame(lark.reactions(handle), ['Get'])
})
