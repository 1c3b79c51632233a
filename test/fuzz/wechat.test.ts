import fc from 'fast-check'
import t from 'tap'
import { idOf, parseAnswer } from '../../src/channels/wechat/wire.js'
import { PLATFORMS } from '../support/platforms.js'
import { Stage } from '../support/stage.js'
import { eventually } from '../support/waiting.js'
import { anyText, DEEP, errorsOf, jsonLike, like, seeded } from './support.js'

t.test('every 64-bit id keeps its digits, as a number or a string, and digits in a text stay text', async (t) => {
  const nearRounding = fc.bigInt(2n ** 53n - 5n, 2n ** 53n + 5n)
  const roundNumber = fc.tuple(fc.bigInt(1n, 18n), fc.bigInt(0n, 18n)).map(([head, zeros]) => head * 10n ** zeros)
  const ids = fc.oneof(fc.bigInt(1n, 2n ** 64n - 1n), nearRounding, roundNumber)
  const property = fc.property(ids, fc.constantFrom('', '"'), anyText, (id, quote, words) => {
    const text = `${words}"message_id":${id}`
    const answer = parseAnswer(`{"text":${JSON.stringify(text)},"message_id":${quote}${id}${quote}}`)
    return idOf(answer.message_id) === String(id) && answer.text === text
  })
  t.doesNotThrow(() => fc.assert(property, seeded(2000)))
})

t.test('any body is an object or unreadable', async (t) => {
  const property = fc.property(jsonLike({ ret: 0, msgs: [{ message_id: 1 }] }), (body) =>
    ['object', 'undefined'].includes(typeof parseAnswer(body)),
  )
  t.doesNotThrow(() => fc.assert(property, { ...seeded(1000), examples: [[DEEP]] }))
})

t.test('a malformed message costs neither the channel nor the message next to it', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.wechat)
  const { fake, home, gateway } = stage
  const ref_msg = {
    title: 'a',
    svr_id: 5,
    message_item: { type: 1, text_item: { text: 'quoted' } },
    partial_text: { start: 'q', end: 'd', startindex: 0, quotemd5: 'a' },
  }
  // No file has an address, so nothing is fetched.
  const item_list = [
    { type: 1, msg_id: 6, text_item: { text: 'hello' }, ref_msg },
    { type: 4, file_item: { file_name: 'a.txt', len: '1', aeskey: 'a' } },
  ]
  const from = { from_user_id: fake.user(2), context_token: 'a', create_time_ms: 1 }
  const msgs = fc.sample(like({ ...from, message_id: 7, item_list }), seeded(300))
  const sound = { ...from, from_user_id: fake.user(1), item_list: [{ type: 1, text_item: { text: 'echo sound' } }] }
  await fake.endPoll({ msgs: [...msgs, sound] })
  await eventually(() => home.prompts().includes('echo sound') || errorsOf(gateway).length > 0)
  t.same(errorsOf(gateway), [])
})
