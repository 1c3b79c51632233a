import { createHash } from 'node:crypto'
import t from 'tap'
import { textsOf } from '../host.js'
import { setUp } from './harness.js'

const typed = (text, ref_msg) => ({ type: 1, text_item: { text }, ref_msg })
const md5 = (text) => createHash('md5').update(text).digest('hex')

/** What the connector makes of the messages that `write` delivers. */
async function read(t, write, overrides) {
  const { fake, owner, start } = await setUp(t)
  const handles = [write(fake, owner)].flat()
  const { received } = await start({}, overrides)
  await Promise.all(handles.map(fake.confirmed))
  return received
}

t.test('a message arrives with its sender, chat and time', async (t) => {
  const { fake, owner, start } = await setUp(t, { now: () => 1790000000000 })
  const { received } = await start()
  await fake.confirmed(fake.write(owner, '你好 "message_id":7497484083968569736'))
  t.match(received, [{ chat: fake.chatOf(owner), sender: { id: owner }, sentAt: 1790000000000 }])
  t.same(textsOf(received), ['你好 "message_id":7497484083968569736'])
})

for (const idsAsStrings of [false, true]) {
  t.test(`neighbouring 64-bit ids stay apart as ${idsAsStrings ? 'strings' : 'bare numbers'}`, async (t) => {
    const received = await read(t, (fake, owner) => {
      fake.switches.idsAsStrings = idsAsStrings
      return [fake.write(owner, 'one'), fake.write(owner, 'two')]
    })
    t.strictSame(
      received.map(({ id }) => id),
      ['7497484083968569736', '7497484083968569737'],
    )
  })
}

t.test('copies share a fingerprint, under the same id, a new one or none', async (t) => {
  const received = await read(t, (fake, owner) => {
    const handle = fake.write(owner, 'deploy')
    return ['same', 'new', 'none', 'none'].map((id) => fake.redeliver(handle, { id }))
  })
  t.equal(received.length, 5)
  t.equal(new Set(received.map(({ fingerprint }) => fingerprint)).size, 1)
  t.equal(received[3].id, received[4].id, 'an id that we have to make up is not random')
})

t.test('messages that only look alike are not taken for copies', async (t) => {
  const picture = (aeskey) => [{ type: 2, image_item: { aeskey } }]
  const received = await read(t, (fake, owner) => [
    fake.write(owner, 'yes'),
    fake.write(owner, 'yes'),
    fake.deliver(owner, [typed('yes')], { create_time_ms: undefined, message_id: undefined }),
    fake.deliver(owner, [typed('yes')], { create_time_ms: undefined, message_id: undefined }),
    fake.deliver(owner, picture('00'), { create_time_ms: 5 }),
    fake.deliver(owner, picture('01'), { create_time_ms: 5 }),
    fake.deliver(fake.users.friend, picture('01'), { create_time_ms: 5 }),
  ])
  t.equal(new Set(received.map(({ fingerprint }) => fingerprint)).size, 7)
  t.equal(new Set(received.map(({ id }) => id)).size, 7)
})

t.test("an item's id stands in for a missing message id", async (t) => {
  const [message] = await read(t, (fake, owner) =>
    fake.deliver(owner, [{ ...typed('hi'), msg_id: 'v1:abc' }], { message_id: 0 }),
  )
  t.equal(message.id, 'v1:abc')
})

t.test('our own echo and empty messages start nothing', async (t) => {
  const received = await read(t, (fake, owner) => [
    fake.deliver(owner, [typed('echo')], { message_type: 2 }),
    fake.deliver(owner, null),
    fake.deliver(owner, [typed('from nobody')], { from_user_id: undefined }),
    fake.write(owner, 'real'),
  ])
  t.same(textsOf(received), ['real'])
})

t.test('a transcript is the text, and other media are described', async (t) => {
  const items = [
    { type: 3, voice_item: { text: '运行测试' } },
    { type: 3, voice_item: { playtime: 900 } },
    { type: 2, image_item: {} },
    { type: 4, file_item: { file_name: '周报 (1).pdf', len: '12' } },
    { type: 5, video_item: {} },
    { type: 42 },
  ]
  const received = await read(t, (fake, owner) => items.map((item) => fake.deliver(owner, [item])))
  t.same(
    received.map(({ text, attachments }) => [text, ...attachments]),
    [
      ['运行测试'],
      ['', { kind: 'voice', mediaType: 'audio/silk' }],
      ['', { kind: 'image', mediaType: 'image/jpeg' }],
      ['', { kind: 'file', name: '周报 (1).pdf', mediaType: 'application/octet-stream' }],
      ['', { kind: 'video', mediaType: 'video/mp4' }],
      ['[a kind of WeChat message that the gateway cannot read]'],
    ],
  )
})

t.test('a quote of our answer is recalled by the id that its send returned', async (t) => {
  const { fake, owner, start } = await setUp(t)
  const channel = await start()
  await fake.confirmed(fake.write(owner, 'hi'))
  const { messageId } = await channel.send(owner, 'It is the cache.')
  const [answer] = fake.shown(owner)
  t.equal(messageId, answer.id)
  await fake.confirmed(fake.write(owner, 'why?', { quote: answer }))
  t.match(channel.received[1], { text: 'why?', quote: 'It is the cache.' })
})

const WHOLE = 'red fox, red hen'
const part = (partial_text) => ({ message_item: typed(WHOLE), partial_text })
const QUOTES = {
  inline: [{ title: 'summary', message_item: typed('earlier') }, 'earlier'],
  'of a voice message': [{ message_item: { type: 3, voice_item: { text: 'said' } } }, 'said'],
  'of a file': [{ message_item: { type: 4, file_item: { file_name: 'a.pdf' } } }, '[file: a.pdf]'],
  'by svr_id, of a message in the same poll': [{ svr_id: 7497484083968569736n }, 'first'],
  'by an unknown id, with a summary': [{ svr_id: 5, title: 'summary' }, 'summary'],
  'with neither content nor id': [{ message_item: { type: 8 } }, undefined],
  'of a part': [part({ start: 'r', startindex: 1, end: 'n', endindex: 0, quotemd5: md5('red hen') }), 'red hen'],
  'of a part whose end is counted from its start': [
    part({ start: 'f', startindex: 0, end: 'e', endindex: 1, quotemd5: md5('fox, red he') }),
    'fox, red he',
  ],
  'of a part that does not fit its checksum': [part({ start: 'r', end: 'n', quotemd5: md5('other') }), WHOLE],
  'of a part that is not there': [part({ start: 'r', startindex: 9, end: 'n' }), WHOLE],
}
for (const [form, [reference, expected]] of Object.entries(QUOTES)) {
  t.test(`a quote ${form}`, async (t) => {
    const [, reply] = await read(t, (fake, owner) => [
      fake.write(owner, 'first'),
      fake.deliver(owner, [typed('why?', reference)]),
    ])
    t.same([reply.text, reply.quote], ['why?', expected])
  })
}

t.test('a quote that cannot be looked up does not cost the message', async (t) => {
  const recall = () => Promise.reject(new Error('store is busy'))
  const received = await read(t, (fake, owner) => fake.write(owner, 'why?', { quote: { id: '9' } }), { recall })
  t.same(textsOf(received), ['why?'])
})
