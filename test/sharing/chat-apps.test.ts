import t from 'tap'
import { TOKEN } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { sessionIn, steps } from '../support/prompts.js'
import { Stage } from '../support/stage.js'

/** A stage with a WebSocket channel too, on which everyone is an owner. */
async function start(t, platform) {
  const stage = await Stage.start(t, platform, {}, (config) =>
    config.channels.push({ type: 'websocket', id: 'ws', token: TOKEN }),
  )
  let desks = 0
  /** A member's phone, and an owner's socket that has attached to its session. */
  stage.pair = async () => {
    const phone = stage.phone()
    const sessionId = sessionIn(await phone.ask('whoami'))
    const desk = await stage.gateway.socket(`desk-${++desks}`)
    await desk.ask(`/attach ${sessionId}`)
    return { phone, desk, sessionId, chat: `ws:desk-${desks}` }
  }
  return stage
}

t.test('on Telegram', async (t) => {
  const stage = await start(t, PLATFORMS.telegram)
  const { fake, home } = stage

  t.test("each sees the other's prompt, marked, and the answer, until /new leaves", async (t) => {
    const { phone, desk, chat } = await stage.pair()
    await desk.ask('echo one')
    await phone.sees(/^one$/)
    await phone.write('echo two')
    t.match(await desk.frame(({ text }) => text === 'two'), { from: { chat: /^chat:/, prompt: 'echo two' } })
    t.match(desk.all('prompt'), [{ chat: /^chat:/, prompt: 'echo two' }])
    await phone.sees(/^two$/)
    await desk.ask('/new')
    await desk.ask('echo three')
    await phone.ask('echo four')
    await desk.ask('/status')
    t.same(phone.texts.slice(1), [`[${chat}] echo one`, 'one', 'two', 'four'])
    t.notMatch(JSON.stringify(desk.frames), 'four')
  })

  t.test('an approval shows in both, the first answer wins, and the buttons go', async (t) => {
    const { phone, desk } = await stage.pair()
    await phone.write('ask first-wins')
    const question = structuredClone(await phone.sees('asks for permission'))
    await desk.question()
    t.equal(await desk.ask('/deny'), 'Denied.')
    t.ok(await phone.sees(/first-wins.*Denied\.$/s))
    await fake.confirmed(await fake.press(phone.user, question, 'Allow once'))
    await phone.sees('outcome:reject_once')
    t.equal(home.journal('permission').filter(({ title }) => title === 'first-wins').length, 1)
    t.notOk(phone.shown.some(({ buttons }) => buttons.length > 0))
  })

  t.test("a member is not shown an owner's approval, and cannot answer it", async (t) => {
    const { phone, desk } = await stage.pair()
    const id = desk.send('ask owners-only')
    await desk.question()
    await phone.write('/approve')
    await phone.sees('Only an owner')
    await desk.ask('/deny')
    t.equal((await desk.end(id)).text, 'outcome:reject_once')
    await phone.sees('outcome:')
    t.notMatch(phone.texts.join('\n'), 'asks for permission')
  })

  t.test("a member cannot list or join another's conversation, and an owner can", async (t) => {
    const { sessionId } = await stage.pair()
    const other = stage.phone()
    t.notMatch(await other.ask('/list'), sessionId)
    t.match(await other.ask(`/attach ${sessionId}`), /^There is no session/)
    t.match(await stage.phone(fake.users.owner).ask(`/attach ${sessionId}`), /^Attached/)
  })

  t.test('what the agent says between turns reaches both, and is history once', async (t) => {
    const { phone, desk, chat } = await stage.pair()
    await desk.ask('later both')
    home.openGate('both')
    await Promise.all([phone.sees('unprompted words'), desk.frame(({ text }) => text === 'unprompted words')])
    const { conversation } = await stage.gateway.call('store', 'bindings', 'find', [chat])
    const { replies } = await stage.gateway.call('store', 'history', 'of', [chat, conversation])
    t.equal(replies.filter(({ kind }) => kind === 'unprompted').length, 1)
  })

  t.test('a turn that a crash cut is reported to both, and either can /retry it', async (t) => {
    const { phone, desk } = await stage.pair()
    desk.send('hold cut')
    await desk.delta('before')
    await stage.gateway.crashAndRestart()
    await phone.sees('Send /retry')
    home.openGate('cut')
    await phone.write('/retry')
    t.ok(await phone.sees('before after'))
  })

  t.test('throughout', async (t) => stage.check(t))
})

t.test('on WeChat, where sends are few', async (t) => {
  const stage = await start(t, PLATFORMS.wechat)

  t.test("another chat's turn is one digest, and digests leave enough for the next answer", async (t) => {
    const { phone, desk, chat } = await stage.pair()
    await desk.ask(steps('Looking.\n\n', { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'ls' }, 'All done.'))
    t.match((await phone.sees('All done.', 1)).text, new RegExp(`^\\[${chat}\\] steps .*\\s+All done\\.$`))
    t.equal(phone.texts.length, 2)
    for (let n = 0; n < 12; n++) await desk.ask(`echo ${n}`)
    await phone.write('echo mine')
    t.ok(await phone.sees(/^mine$/))
    t.ok(phone.texts.length < 12)
  })

  t.test('with no buttons to take away, it is told that an approval was answered elsewhere', async (t) => {
    const { phone, desk } = await stage.pair()
    await phone.write('ask elsewhere')
    await Promise.all([phone.sees('asks for permission'), desk.question()])
    await desk.ask('1')
    await phone.sees('outcome')
    t.match(phone.texts.slice(1), [/asks for permission/, /^Allowed\.$/, /^outcome:allow_once$/])
  })

  t.test('throughout', async (t) => stage.check(t))
})
