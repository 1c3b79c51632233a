import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { sessionIn, steps } from '../support/prompts.js'

const gateway = await Gateway.start(t, (config, { home }) => {
  config.gateway.maxConcurrentSessions = 0
  config.protocol.agent = { ...home.agent('modes,close'), sessionsPerProcess: 100 }
})
const { home } = gateway

t.test('only an exact name is a command', async (t) => {
  const chat = await gateway.socket('names')
  t.equal(await chat.ask('/QUEUE'), 'No messages are waiting.')
  t.equal(await chat.ask('/newer things'), 'heard: /newer things')
  t.equal(await chat.ask('/new/path.txt'), 'heard: /new/path.txt')
  t.equal(await chat.ask('//status'), 'heard: /status')
  t.equal(await chat.ask('// a comment'), 'heard: // a comment')
  t.match(await chat.ask('/help'), /^\/new - .*\/cancel - .*\/review - Review the diff$/s)
  t.equal(await gateway.http.ask('names', '/cancel'), 'Nothing is running.')
})

t.test('our lines follow the language of the user', async (t) => {
  const chat = await gateway.socket('language')
  t.equal(await chat.ask('/队列'), '没有排队中的消息。')
  await chat.ask('ok')
  t.equal(await chat.ask('/queue'), '没有排队中的消息。')
  await chat.ask('please speak English with me')
  t.equal(await chat.ask('/queue'), 'No messages are waiting.')
})

t.test('/status, /queue and /clear are answered during a turn', async (t) => {
  const chat = await gateway.socket('busy')
  const running = chat.send(steps({ sessionUpdate: 'usage_update', used: 5, size: 9 }, { verb: 'hold', args: 'busy' }))
  await chat.delta('before')
  const waiting = [chat.send('echo one'), chat.send('/new')]
  t.match(
    await chat.ask('/status'),
    /connected\)\nMode: default\nTurn: running for .*\nQueue: 2 waiting\nContext: 5 of 9/,
  )
  t.equal(await chat.ask('/queue'), '2 messages waiting:\n1. echo one\n2. /new')
  t.match(await gateway.actor('session/ws:busy'), { activity: 'busy', mailbox: 2 })
  t.equal(await chat.ask('/clear'), 'Dropped 2 waiting messages.')
  for (const id of waiting) t.match(await chat.end(id), { text: /^Dropped by \/clear/ })
  home.openGate('busy')
  t.equal((await chat.end(running)).text, 'before after')
  t.match(await chat.ask('whoami'), /turn:2$/)
})

t.test('/new takes its place in the queue, and what follows it goes to the fresh session', async (t) => {
  const chat = await gateway.socket('new')
  const ids = ['hold new', 'whoami', '/new', 'whoami', 'whoami'].map((text) => chat.send(text))
  await chat.delta('before')
  home.openGate('new')
  await chat.end(ids[4])
  const ends = chat.frames.filter(({ replyTo }) => replyTo)
  t.same(
    ends.map(({ replyTo }) => replyTo),
    ids,
  )
  t.match(
    ends.map(({ text }) => text),
    [/after$/, /turn:2$/, /^Started a fresh session for this chat\./, /turn:1$/, /turn:2$/],
  )
  t.ok(
    await home.journaled('close', ({ sessionId }) => sessionId === sessionIn(ends[1].text)),
    'the old session is closed',
  )
  t.ok(await gateway.actor('session/ws:new'))
})

t.test('/cancel right after /new and a prompt stops the prompt', async (t) => {
  const chat = await gateway.socket('quick')
  await chat.ask('whoami')
  const [fresh, prompt] = chat.sendTogether('/new', 'hold never', '/cancel')
  t.match(await chat.end(fresh), { text: /^Started a fresh session/ })
  t.match(await chat.end(prompt), { outcome: 'cancelled' })
})

t.test('/list and /attach lead back to a session, by id or by number', async (t) => {
  const chat = await gateway.socket('list')
  const first = sessionIn(await chat.ask('whoami'))
  await chat.ask('/new')
  const second = sessionIn(await chat.ask('whoami'))
  const list = await chat.ask('/list')
  t.match(
    list,
    new RegExp(`^ACP sessions:\n- ${second} \\| updated \\S+ \\| cwd ${home.workspace} \\| /attach 1\n- ${first} `),
  )
  t.equal(await chat.ask('/attach 2'), `Attached this chat to ACP session ${first}.`)
  t.equal(await chat.ask('whoami'), `session:${first} turn:2`)
  await chat.ask(`/attach ${second}`)
  t.equal(await chat.ask('whoami'), `session:${second} turn:2`)
  t.equal(await chat.ask('/attach'), 'Usage: /attach <sessionId>')
  t.match(await chat.ask('/attach nope'), /^There is no session "nope"/)
  t.match(await chat.ask('/attach 999'), /^There is no session "999"/)
})

t.test('chats on one session share one queue, whichever channels they are on', async (t) => {
  const chat = await gateway.socket('shared')
  const session = sessionIn(await chat.ask('whoami'))
  await gateway.http.ask('shared', `/attach ${session}`)
  const held = chat.send('hold shared')
  await chat.delta('before')
  const other = await gateway.http.send('shared', 'whoami')
  await other.chunk('data-notice')
  home.openGate('shared')
  t.equal((await chat.end(held)).text, 'before after')
  t.equal(await other.answer(), `session:${session} turn:3`)
  t.notOk(home.journal('start').some(({ overlapped }) => overlapped))
})

t.test('/retry runs the turn that failed, even if others came after it; and then the last one', async (t) => {
  const chat = await gateway.socket('retry')
  t.equal(await chat.ask('/retry'), 'There is nothing to retry.')
  const path = `${home.workspace}/later.txt`
  t.match(await chat.ask(`file ${path}`), /ENOENT/)
  await chat.ask('echo other')
  home.write('workspace/later.txt', 'there now')
  t.equal(await chat.ask('/retry'), 'there now')
  await chat.ask('echo last')
  t.equal(await chat.ask('/retry'), 'last')
})
