// The other tests prove something only if the fake refuses what Lark refuses.
import t from 'tap'
import { startLark } from '../../fakes/lark.js'

const cardOf = (...contents) => ({
  schema: '2.0',
  config: { streaming_mode: true },
  body: { elements: contents.map((content) => ({ tag: 'markdown', content, element_id: 'e' })) },
})

/** A client that keeps no rule, on a clock that stands still. */
async function careless(t, rateLimits = false) {
  const lark = await startLark({ now: () => 0, rateLimits })
  t.teardown(lark.close)
  const { appId, appSecret, domain } = lark.channel
  const headers = { 'content-type': 'application/json' }
  const call = (method, path, body) =>
    fetch(`${domain}/open-apis/${path}`, { method, headers, body: JSON.stringify(body) }).then((got) => got.json())
  t.equal((await call('GET', 'bot/v3/info')).code, 99991661)
  const login = await call('POST', 'auth/v3/tenant_access_token/internal', { app_id: appId, app_secret: appSecret })
  headers.authorization = `Bearer ${login.tenant_access_token}`
  const receive_id = lark.chatOf(lark.users.owner)
  const send = (msg_type, content, more = {}) =>
    call('POST', 'im/v1/messages?receive_id_type=chat_id', {
      receive_id,
      msg_type,
      content: JSON.stringify(content),
      ...more,
    })
  return { lark, call, send }
}

t.test('a message that breaks a rule is refused, and counts as a violation', async (t) => {
  const { lark, send } = await careless(t)
  const before = lark.violations.length
  const broken = [
    [230001, 'text', {}, { content: { text: 'no string' } }],
    [230001, 'text', { text: 'a' }, { uuid: 'u'.repeat(51) }],
    [230001, 'text', { text: '<at user_id="all"></at>' }],
    [230025, 'text', { text: '汉'.repeat(50_000) }],
    [230025, 'interactive', cardOf('汉'.repeat(10_000))],
    [230001, 'interactive', cardOf('<at id=all></at>')],
    [230099, 'interactive', cardOf('![a](https://x.test/a.png)')],
    [230099, 'interactive', cardOf('| a |\n| --- |\n| b |\n\n'.repeat(4))],
    [300305, 'interactive', cardOf(...'a'.repeat(201))],
  ]
  for (const [code, ...message] of broken) t.equal((await send(...message)).code, code)
  t.equal(lark.violations.length - before, broken.length)
})

t.test('a chat takes five messages a second, and a text twenty edits', async (t) => {
  const { call, send } = await careless(t, true)
  const answers = []
  for (const text of 'abcdef') answers.push(await send('text', { text }))
  t.match(answers.slice(4), [{ code: 0 }, { code: 230020 }])
  const edit = () =>
    call('PUT', `im/v1/messages/${answers[0].data.message_id}`, { msg_type: 'text', content: '{"text":"b"}' })
  for (let n = 1; n < 20; n++) await edit()
  t.match([await edit(), await edit()], [{ code: 0 }, { code: 230072 }])
})

t.test('a card is sent once, and takes changes in order and within its size', async (t) => {
  const { call, send } = await careless(t)
  const { data } = await call('POST', 'cardkit/v1/cards', { type: 'card_json', data: JSON.stringify(cardOf('a')) })
  const sendCard = () => send('interactive', { type: 'card', data })
  t.match([await sendCard(), await sendCard()], [{ code: 0 }, { code: 230099 }])
  const stream = (sequence, content = 'b') =>
    call('PUT', `cardkit/v1/cards/${data.card_id}/elements/e/content`, { sequence, content })
  t.match(
    [await stream(2), await stream(2), await stream(3, 'x'.repeat(30_000))],
    [{ code: 0 }, { code: 300317 }, { code: 200860 }],
  )
})
