import { readFileSync } from 'node:fs'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { steps } from '../support/prompts.js'
import { eventually } from '../support/waiting.js'

const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
const stubborn = (config, { home }) => {
  config.protocol.agent = { ...home.agent('ignore-eof'), prewarm: false }
  config.gateway.shutdownGraceMs = 100
}

/** Waits until these words of the chat's running turn are on disk. */
async function checkpointed(gateway, chat, words) {
  const { conversation } = await gateway.call('store', 'bindings', 'find', [chat])
  const saved = async () => JSON.stringify((await gateway.call('store', 'inbox', 'leftovers', [conversation])).events)
  await eventually(async () => (await saved()).includes(words))
}

t.test(
  'after kill -9: the cut turn is reported with what it had written, and the queue goes on in its session',
  async (t) => {
    const gateway = await Gateway.start(t)
    let chat = await gateway.socket('kill')
    const [session] = (await chat.ask('whoami')).split(' ')
    await (await gateway.http.send('kill', 'hold never')).chunk('text-delta')
    const cut = chat.send(steps('so far', { gate: 'saved' }, ' marker', { gate: 'kill' }))
    const queued = await chat.stored('whoami')
    await Promise.all([checkpointed(gateway, 'http:kill', 'before'), checkpointed(gateway, 'ws:kill', 'so far')])
    gateway.home.openGate('saved')
    await chat.delta('marker')
    await gateway.crashAndRestart()

    chat = await gateway.socket('kill')
    t.match(await chat.end(cut), {
      type: 'message',
      outcome: 'cut',
      text: /^so far.*\nThis turn was interrupted.*\/retry/,
    })
    t.equal((await chat.end(queued)).text, `${session} turn:3`)
    t.match(
      await eventually(async () => (await gateway.http.history('kill'))[1]),
      /^assistant: before \n\nThis turn was interrupted/,
    )
    t.equal(gateway.home.prompts().filter((text) => text.includes('so far')).length, 1, 'it is not run again by itself')
    t.match(await chat.ask('/status'), /Turn: none running/)

    gateway.home.openGate('kill')
    t.equal(await chat.ask('/retry'), 'so far marker')
  },
)

t.test('a message that is sent again after a restart is confirmed, and not run again', async (t) => {
  const gateway = await Gateway.start(t)
  const post = () => gateway.http.post({ id: 'again', message: { id: 'm1', text: 'whoami' } })
  let chat = await gateway.socket('again')
  await chat.end(chat.send('echo once', '7497484083968569736'))
  const answer = await (await post()).answer()
  await gateway.crashAndRestart()

  chat = await gateway.socket('again')
  chat.send('echo once', '7497484083968569736')
  await chat.end(chat.send('echo twice', '7497484083968569737'))
  t.same(
    chat.all('accepted').map(({ id }) => id),
    ['7497484083968569736', '7497484083968569737'],
  )
  t.same(
    chat.all('message').map(({ text }) => text),
    ['twice'],
  )
  t.equal(await (await post()).answer(), answer)
  t.same(gateway.home.prompts(), ['echo once', 'whoami', 'echo twice'])
})

t.test('the next start ends the agents and tools that a killed gateway left', async (t) => {
  const gateway = await Gateway.start(t, stubborn)
  const tool = Number(await gateway.http.ask('a', 'tool'))
  const { pid: agent } = await gateway.home.journaled('spawn')
  await gateway.kill('SIGKILL')
  t.same(gateway.home.pids().sort(), [agent, tool].sort(), 'these ignore the end of their input')
  await gateway.start()
  t.same(gateway.home.pids(), [gateway.process.pid])
})

t.test('a stop leaves no process, and a terminated thread no zombie', async (t) => {
  const gateway = await Gateway.start(t, stubborn)
  await gateway.http.ask('a', 'tool')
  await gateway.call('restart', 'session/http:a', true)
  t.same(gateway.home.pids(), [gateway.process.pid])
  t.same(childrenOf(gateway.process.pid), [])

  await gateway.http.ask('a', 'tool')
  await gateway.http.send('a', 'hang')
  await gateway.home.prompted('hang')
  t.equal(await gateway.kill('SIGTERM'), 0)
  t.same(gateway.home.pids(), [])
})

t.test('SIGTERM lets a running turn finish, and keeps what waits for the next start', async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.gateway.shutdownGraceMs = 60_000
  })
  const running = await gateway.http.send('drain', 'hold drain')
  const waiting = await gateway.http.send('drain', 'echo later')
  await running.chunk('text-delta')
  const exit = gateway.kill('SIGTERM')
  await gateway.logged(({ msg }) => msg === 'Stopping')
  gateway.home.openGate('drain')
  t.equal(await running.answer(), 'before after')
  t.match(await waiting.answer(), /^The gateway is stopping. Your message is stored/)
  t.equal(await exit, 0)
  t.same(gateway.home.prompts(), ['hold drain'])

  await gateway.start()
  t.equal(await eventually(async () => (await gateway.http.history('drain'))[3]), 'assistant: later')
})

t.test('a turn that outlasts the grace is cut, and its chat is told before the end', async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.gateway.shutdownGraceMs = 50
  })
  const chat = await gateway.socket('grace')
  const id = chat.send('hold never')
  await chat.delta('before')
  t.equal(await gateway.kill('SIGINT'), 0)
  t.match(await chat.end(id), { outcome: 'cut', text: /^before \nThis turn was interrupted/ })
})

t.test(
  'a turn outlives its channel: the question is asked again, and the answer is kept for the next socket',
  async (t) => {
    const gateway = await Gateway.start(t)
    let chat = await gateway.socket('channel')
    const id = chat.send(steps({ verb: 'ask', args: 'ls' }, { gate: 'channel' }))
    const { question } = await chat.question()
    t.match(await gateway.cli('restart', 'channel/ws', '--force'), { status: 0, stdout: 'Restarted channel/ws.\n' })

    chat = await gateway.socket('channel')
    t.same((await chat.question()).question, question)
    await chat.ask('1')
    await chat.close()
    gateway.home.openGate('channel')
    await gateway.logged(({ msg }) => msg === 'turn')
    chat = await gateway.socket('channel')
    t.equal((await chat.end(id)).text, 'outcome:allow_once')
    await chat.close()

    chat = await gateway.socket('channel')
    await chat.ask('echo next')
    t.equal(chat.all('message').length, 1, 'and only for that one')
  },
)

t.test('metrics are logged for every actor', async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.gateway.metricsIntervalMs = 50
  })
  await gateway.http.ask('m', 'hi')
  const line = await gateway.logged(({ msg, actors }) => msg === 'metrics' && actors.length === 5)
  t.match(line, { outbox: Number, agentProcesses: Number })
  t.same(
    line.actors.map(({ name }) => name),
    ['supervisor', 'channel/http', 'channel/ws', 'thread/1', 'session/http:m'],
  )
  t.match(line.actors[1], { mailbox: Number, restarts: 0, heapMb: Number, loopDelayMs: Number })
})
