import t from 'tap'
import { AI_VERSIONS, aiChat } from '../../support/ai-chat.js'
import { Gateway } from '../../support/gateway.js'
import { steps } from '../../support/prompts.js'

const gateway = await Gateway.start(t, (config) => {
  config.gateway.maxConcurrentSessions = 0
  config.protocol.agent.sessionsPerProcess = 100
  config.policy = { shellConfirmList: ['shred'] }
})
const { home } = gateway
const tool = (toolCallId, fields) => ({ sessionUpdate: 'tool_call', toolCallId, title: toolCallId, ...fields })
const change = (toolCallId, fields) => ({ sessionUpdate: 'tool_call_update', toolCallId, ...fields })
const visible = (parts) => parts.filter(({ type }) => type !== 'step-start' && type !== 'data-question')
const toolStates = (chat) => chat.parts.flatMap(({ type, state }) => (type === 'dynamic-tool' ? state : []))

for (const [version, load] of Object.entries(AI_VERSIONS)) {
  const ai = await load()
  const open = (name, messages) => aiChat(ai, gateway.link('http'), `${name}/${version}`, messages)

  t.test(`ai ${version}: thoughts, tools, plans and pictures become parts, live and in the history`, async (t) => {
    const chat = open('parts')
    await chat.ask(
      steps(
        { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'hm' } },
        'One.',
        tool('a', { title: 'Terminal', rawInput: {} }),
        change('a', { title: 'ls', rawInput: { command: 'ls' }, kind: null }),
        change('a', { status: 'completed', rawOutput: 'x.txt' }),
        tool('b', { status: 'failed', content: [{ type: 'content', content: { type: 'text', text: 'no way' } }] }),
        tool('never ends'),
        { sessionUpdate: 'plan', entries: [{ content: 'do', priority: 'high', status: 'pending' }] },
        { sessionUpdate: 'agent_message_chunk', content: { type: 'image', mimeType: 'image/png', data: 'AAAA' } },
        'Two.',
      ),
    )
    const expected = [
      { type: 'reasoning', text: 'hm' },
      { type: 'text', text: 'One.' },
      { type: 'dynamic-tool', title: 'ls', input: { command: 'ls' }, state: 'output-available', output: 'x.txt' },
      { type: 'dynamic-tool', state: 'output-error', errorText: 'no way' },
      { type: 'dynamic-tool', state: 'output-error' },
      { type: 'data-plan', data: { entries: [{ content: 'do', status: 'pending' }] } },
      { type: 'file', url: 'data:image/png;base64,AAAA' },
      { type: 'text', text: 'Two.' },
    ]
    t.match(visible(chat.parts), expected)
    const { messages } = await gateway.http.session(chat.id)
    t.match(messages[1].parts, expected)
    t.same(
      messages.map(({ id }) => id),
      chat.messages.map(({ id }) => id),
    )
    await t.resolves(ai.validateUIMessages({ messages }))
  })

  t.test(`ai ${version}: an approval pauses the message, and the answer continues it`, async (t) => {
    const chat = open('approve')
    await chat.ask('ask rm x')
    t.match(chat.asking, { input: { command: 'rm x' } })
    await chat.answer(true)
    t.equal(chat.text, 'outcome:allow_once')
    t.same(toolStates(chat), ['output-available'])

    await chat.ask('ask rm x')
    await chat.answer(false)
    t.equal(chat.text, 'outcome:reject_once')
    t.same(toolStates(chat), ['output-denied'])
    t.equal(chat.messages.length, 4)
    t.equal((await gateway.http.session(chat.id)).messageCount, 4)
  })

  t.test(`ai ${version}: "always" allows once where it is not offered`, async (t) => {
    const chat = open('always')
    await chat.ask('ask shred x')
    await chat.answer(true, 'always')
    t.equal(chat.text, 'outcome:allow_once')
  })

  t.test(`ai ${version}: requests made side by side are asked one at a time, with another tool running`, async (t) => {
    const chat = open('parallel')
    await chat.ask(steps(tool('busy'), { verb: 'ask', args: 'one | two | three' }))
    const asked = []
    for (const approved of [true, false, true]) {
      asked.push(chat.asking.input.command)
      await chat.answer(approved)
    }
    t.same(asked, ['one', 'two', 'three'])
    t.equal(chat.text, 'outcome:allow_once,reject_once,allow_once')
    t.same(
      toolStates(chat).filter((state) => !state.startsWith('output-')),
      [],
    )
  })

  t.test(`ai ${version}: a typed /approve carries the rest of the turn`, async (t) => {
    const chat = open('typed')
    await chat.ask('ask one | two')
    await chat.ask('/approve')
    t.equal(chat.asking.input.command, 'two')
    await chat.answer(false)
    t.equal(chat.text, 'outcome:allow_once,reject_once')
  })

  t.test(`ai ${version}: after a reload, the turn is replayed up to its open approval`, async (t) => {
    const before = open('reload')
    await before.ask(steps('First.', { verb: 'ask', args: 'one | two' }))
    await before.answer(true)

    const after = open('reload', (await gateway.http.session(before.id)).messages)
    await after.resumeStream()
    t.equal(after.asking.input.command, 'two')
    await after.answer(true)
    t.equal(after.text, 'First.outcome:allow_once,allow_once')
    t.equal(after.messages.length, 2)
  })

  t.test(`ai ${version}: an approval that was settled elsewhere still leads to the rest of the answer`, async (t) => {
    const chat = open('late')
    await chat.ask('ask one')
    t.equal(await gateway.http.ask(chat.id, '/deny'), 'outcome:reject_once')
    await chat.answer(true)
    t.equal(chat.text, 'outcome:reject_once')
    t.same(toolStates(chat), ['output-denied'])
  })

  t.test(`ai ${version}: a dropped connection stops nothing, and a resume repeats nothing`, async (t) => {
    const chat = open('resume')
    const sending = chat.sendMessage({ text: `hold resume${version}` })
    await chat.until(() => chat.messages.length === 2 && chat.text)
    await chat.stop()
    await sending
    const resuming = chat.resumeStream()
    await chat.until(() => chat.status === 'streaming')
    home.openGate(`resume${version}`)
    await resuming
    t.equal(chat.text, 'before after')
    t.equal(chat.messages.length, 2)

    await chat.resumeStream()
    t.match(chat, { status: 'ready', error: undefined }, 'with nothing running, a resume is no error')
  })

  t.test(`ai ${version}: cancel and failure end the stream in ways that the client reads`, async (t) => {
    const chat = open('cancel')
    const asking = chat.ask('hold never')
    await chat.until(() => chat.messages.length === 2 && chat.text)
    t.same((await gateway.http.request('POST', `/chat/${encodeURIComponent(chat.id)}/cancel`)).json, {
      cancelled: true,
    })
    t.equal(await asking, 'before ')
    t.same(chat.messages[1].metadata, { outcome: 'cancelled' })
    await t.rejects(chat.ask('fail -32603 broken'), /Agent error: broken/)
  })

  t.test(`ai ${version}: a regenerate and an edit are new turns`, async (t) => {
    const chat = open('again')
    t.match(await chat.ask('whoami'), /turn:1$/)
    await chat.regenerate()
    t.match(chat.text, /turn:2$/)
    await chat.sendMessage({ text: 'whoami', messageId: chat.messages[0].id })
    t.match(chat.text, /turn:3$/)
  })
}
