import { rmSync } from 'node:fs'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { costSoFar, steps } from '../support/prompts.js'
import { eventually } from '../support/waiting.js'

const gateway = await Gateway.start(t, (config) => {
  config.gateway = { cancelGraceMs: 300, maxConcurrentSessions: 0 }
})
const { home } = gateway
const sessionOf = async (chat) => (await chat.ask('whoami')).split(' ')[0]

t.test('two posts at once on one chat are two turns in order, each stream with its own answer', async (t) => {
  const first = await gateway.http.send('twice', 'hold twice')
  const second = await gateway.http.send('twice', 'echo second')
  t.match((await second.chunk('data-notice')).data.text, /^Queued, with 1 ahead/)
  home.openGate('twice')
  t.same(await Promise.all([first.answer(), second.answer()]), ['before after', 'second'])
  t.same(await gateway.http.history('twice'), [
    'user: hold twice',
    'assistant: before after',
    'user: echo second',
    'assistant: second',
  ])
  t.notOk(home.journal('start').some(({ overlapped }) => overlapped))
})

t.test('an agent that exits in mid-answer: the chat gets the cause, and the session goes on', async (t) => {
  const chat = await gateway.socket('exit')
  const session = await sessionOf(chat)
  const end = await chat.end(chat.send('crash'))
  t.match(end, { type: 'error', text: 'about to crash', message: /^Agent error: .*status 3.*\nout of luck\n.*\/retry/ })
  t.equal(await chat.ask('whoami'), `${session} turn:3`)
  t.notMatch(chat.streamed, /REPLAYED/, 'the history that a load replays is not shown')
})

t.test('an agent that needs a login says so, and works once it has one', async (t) => {
  const marker = home.write('agent/logged-out', '')
  const chat = await gateway.socket('login')
  t.match(await chat.ask('echo in'), /Authentication required\nLog in to/)
  rmSync(marker)
  t.equal(await chat.ask('/retry'), 'in')
})

t.test('an agent whose command does not exist: each message gets the cause', async (t) => {
  const other = await Gateway.start(t, (config) => {
    config.protocol.agent.command = 'no-such-agent'
  })
  t.match(await other.http.ask('a', 'hi'), /The command "no-such-agent" was not found/)
  t.match(await (await other.socket('b')).ask('hi'), /The command "no-such-agent" was not found/)
  t.equal((await other.http.request('GET', '/chat/sessions')).status, 200)
})

t.test('an agent that ignores a cancel is ended, and the queue goes on in the same session', async (t) => {
  const chat = await gateway.socket('hang')
  const session = await sessionOf(chat)
  const [hung, next] = [chat.send('hang'), chat.send('whoami')]
  const { pid } = await home.prompted('hang')
  await chat.ask('/cancel')
  t.match(await chat.end(hung), { text: '[cancelled]', outcome: 'cancelled' })
  t.equal((await chat.end(next)).text, `${session} turn:3`)
  t.notOk(home.pids().includes(pid))
})

t.test('a silent agent is stopped at turnTimeoutMs, but not while it works or waits for a person', async (t) => {
  const other = await Gateway.start(t, (config) => {
    config.gateway = { turnTimeoutMs: 1500, cancelGraceMs: 100 }
  })
  const [asking, working, silent] = await Promise.all(['a', 'w', 's'].map((id) => other.socket(id)))
  const asked = asking.send('ask ls')
  await asking.question()
  const worked = working.ask('stream 40 50')
  t.match(await silent.ask('hang'), /gave no sign for 2 s.*\n.*\/retry/)
  t.match(await worked, /w39 $/)
  await asking.ask('/approve')
  t.equal((await asking.end(asked)).text, 'outcome:allow_once')
  t.equal(await silent.ask('echo again'), 'again')
})

t.test('a load that never returns: /cancel frees the chat, and the deadline starts a fresh session', async (t) => {
  const other = await Gateway.start(t, (config, { home }) => {
    config.protocol.agent = home.agent('hang-load')
  })
  const chat = await other.socket('load')
  const session = await sessionOf(chat)
  await other.call('restart', 'session/ws:load')
  const stuck = chat.send('echo stuck')
  await other.home.journaled('load')
  await chat.ask('/cancel')
  t.equal((await chat.end(stuck)).text, '[cancelled]')
  t.not(await sessionOf(chat), session)
  t.match(await chat.notice(/could not bring back/), { text: session.slice('session:'.length) })
})

t.test('what comes after a cancel is not attached to the next turn', async (t) => {
  const chat = await gateway.socket('late')
  const [cancelled, next] = [chat.send('straggle'), chat.send('sleep 200 next')]
  await chat.delta('waiting')
  await chat.ask('/cancel')
  t.equal((await chat.end(cancelled)).text, 'waiting\n[cancelled]')
  t.equal((await chat.end(next)).text, 'next')
  t.notMatch(JSON.stringify(chat.frames), /STRAGGLER/)
})

t.test('what an agent says between turns is a message of its own', async (t) => {
  const chat = await gateway.socket('between')
  await chat.ask('later between')
  await gateway.http.ask('between', 'later between')
  home.openGate('between')
  t.same(await chat.frame(({ text }) => text === 'unprompted words'), { type: 'message', text: 'unprompted words' })
  t.equal(await chat.ask('echo next'), 'next')
  t.equal(await eventually(async () => (await gateway.http.history('between'))[2]), 'assistant: unprompted words')
})

t.test('chunks are joined exactly, and no frame holds half a character', async (t) => {
  const prompt = steps('a', 5, ' ', 5, '\n', 5, 'aa', 'a', '\ud83d', 30, '\ude00')
  const chat = await gateway.socket('exact')
  const stream = await gateway.http.send('exact', prompt)
  t.same([await chat.ask(prompt), chat.streamed, await stream.answer()], Array(3).fill('a \naaa😀'))
  t.ok([...chat.frames, ...stream.chunks].every(({ delta = '' }) => delta.isWellFormed()))
})

t.test('lines that are not ACP cost nothing', async (t) => {
  const junk = ['not json\n', '42\n', 'null\n', '[]\n', '{"method":"session/update","params":7}\n', 'no newline ']
  const prompt = steps(
    'a',
    ...junk.map((line) => ({ verb: 'print', args: JSON.stringify(line) })),
    'b',
    { sessionUpdate: 'new_kind' },
    'c',
  )
  t.equal(await gateway.http.ask('junk', prompt), 'abc')
})

t.test('a line of 5 MB and an answer of 50 MB arrive whole', async (t) => {
  t.equal((await gateway.http.ask('big', 'bulk 1 5000000')).length, 5_000_000)
  const chat = await gateway.socket('big')
  t.equal((await chat.ask('bulk 5000 10000')).length, 50_000_000)
  t.equal(chat.streamed.length, 50_000_000)
})

t.test('an answer that has no end is stopped at its limit', async (t) => {
  const answer = await gateway.http.ask('endless', 'bulk 1000000 100000')
  t.match(answer.slice(-100), /x\n\nThe answer passed 64 MiB/)
})

t.test('every other way for a turn to end is said', async (t) => {
  const chat = await gateway.socket('ends')
  t.match(await chat.ask(steps(' ')), /^The agent finished without saying anything/)
  t.match(await gateway.http.ask('ends', steps()), /^The agent finished without saying anything/)
  t.equal(
    await chat.ask(steps('No.', { verb: 'end', args: '{"stopReason":"refusal"}' })),
    'No.\n[agent refused to continue]',
  )
  t.match(await chat.ask(steps('And', { verb: 'end', args: '{"stopReason":"max_tokens"}' })), /^And\n.*its limit/)
})

t.test('each turn is logged with its figures and without its words', async (t) => {
  const end = { verb: 'end', args: '{"stopReason":"end_turn","usage":{"totalTokens":12}}' }
  await gateway.http.ask('logged', steps('private words', costSoFar(0.5)))
  await gateway.http.ask('logged', steps('private words', costSoFar(2), end))
  const line = await gateway.logged(({ msg, tokens }) => msg === 'turn' && tokens)
  t.match(line, {
    chat: 'http:logged',
    outcome: 'completed',
    queueMs: Number,
    firstOutputMs: Number,
    durationMs: Number,
    tokens: 12,
    costUsd: 1.5,
  })
  t.notMatch(gateway.lines.join('\n'), /private words/)
})

t.test('a turn that has to be ended by force is charged what it had used', async (t) => {
  const own = await Gateway.start(t, (config) => {
    config.gateway.cancelGraceMs = 50
  })
  const chat = await own.socket('forced')
  const id = chat.send(steps(costSoFar(3), 'spent', { verb: 'hang' }))
  await chat.delta('spent')
  chat.send('/cancel')
  await chat.end(id)
  t.match(await chat.ask('/usage'), '$3.00')
})
