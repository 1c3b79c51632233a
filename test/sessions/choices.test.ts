import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { costSoFar, steps } from '../support/prompts.js'
import { attachedTo, filePart } from '../support/samples.js'
import { eventually } from '../support/waiting.js'

const gateway = await Gateway.start(t, (config, { home }) => {
  config.gateway = { maxConcurrentSessions: 0, timeZone: 'Asia/Shanghai' }
  config.protocol.agent = { ...home.agent('modes,options'), sessionsPerProcess: 100 }
  config.protocol.agents = {
    second: { ...home.agent(), label: 'Second', env: { AGENT_DIR: home.agentDir, WHO: 'second' } },
  }
  config.channels.push({ type: 'websocket', id: 'theirs', agent: 'second' })
})
const { home } = gateway
const ask = (chat, text) => gateway.http.ask(chat, text)
const inspect = async (chat) => JSON.parse(await ask(chat, 'inspect'))
const sendFile = (chat, text, name, content) =>
  ask(chat, { parts: [{ type: 'text', text }, filePart(name, 'text/plain', content)] })

t.test(
  '/model, /think and /mode are found by category, and kept across a restart; /new keeps all but the mode',
  async (t) => {
    t.equal(await ask('options', '/model'), 'model: small\n1. small (SMALL) ✓\n2. large (LARGE)')
    t.match(await ask('options', '/think high'), /no thinking levels/)
    t.equal(await ask('options', '/model 2'), 'model: large')
    t.match(await ask('options', '/think xhigh'), /^There is no "xhigh". Choose from:\n1. none/)
    t.equal(await ask('options', '/think OFF'), 'thought_level: none')
    t.equal(await ask('options', '/mode plan'), 'Mode: plan')
    t.match(await inspect('options'), { llm: 'large', effort: 'none', mode: 'plan' })
    await gateway.crashAndRestart()
    t.match(await inspect('options'), { llm: 'large', effort: 'none', mode: 'plan' })
    await ask('options', '/new')
    t.match(await inspect('options'), { llm: 'large', effort: 'none', mode: 'default' })
  },
)

t.test('/agent and /cd lead to another session, and back to the earlier one', async (t) => {
  const [session] = (await ask('moves', 'whoami')).split(' ')
  t.match(await ask('moves', '/agent second'), /^Agent: Second.*\n.*fresh session/)
  t.equal((await inspect('moves')).env.WHO, 'second')
  await ask('moves', '/agent custom')
  home.write('workspace/my dir/x', '')
  await ask('moves', '/cd “my dir”')
  t.equal((await inspect('moves')).opened.cwd, `${home.workspace}/my dir`)
  for (const bad of ['nowhere', 'x', '~/.tia-gateway'])
    t.match(await ask('moves', `/cd ${bad}`), /is not a directory that/)
  t.match(await ask('moves', '/cd ..'), /continues the earlier session/)
  t.equal(await ask('moves', 'whoami'), `${session} turn:2`)
})

t.test('a channel may have an agent of its own', async (t) => {
  t.equal(JSON.parse(await (await gateway.socket('a', 'theirs')).ask('inspect')).env.WHO, 'second')
})

t.test('/msg-start collects text and files, through a restart, for one prompt', async (t) => {
  await ask('compose', '/msg_start')
  t.equal(await ask('compose', 'first part'), 'Got it (1 so far).')
  await gateway.crashAndRestart()
  await sendFile('compose', 'second part', 'a.txt', 'content')
  const answer = await ask('compose', '/msg-end')
  t.match(answer, /^heard: \[1\] first part\n\[2\] second part\n\[Attached/)
  t.equal(String(attachedTo(answer)[0].bytes), 'content')
  t.equal(await ask('compose', '/retry'), answer)
  t.match(await ask('compose', '/msg-end'), /^Nothing is being collected/)

  await ask('compose', '/msg-start')
  await ask('compose', 'never sent')
  t.equal(await ask('compose', '/msg-cancel'), 'Dropped 1 collected message.')
  t.equal(await ask('compose', 'echo free'), 'free')
  t.notMatch(home.prompts().join(), 'never sent')
})

t.test('files are saved without a prompt, listed and cleared', async (t) => {
  await ask('upload', '/file-upload-start')
  await sendFile('upload', 'the notes', 'notes.txt', 'content')
  t.equal(await ask('upload', 'echo words go on'), 'words go on')
  t.match(await ask('upload', '/file-upload-end'), /^1 file:\n- \/.*notes\.txt \(the notes\)$/)
  t.notMatch(home.prompts().join(), 'notes.txt')
  t.match(await ask('upload', '/file-list'), /^1 file:\n- \/.*notes\.txt \(1 kB\)$/)
  t.equal(await ask('someone else', '/file-list'), 'No files are kept for this chat.')

  await sendFile('upload', 'read this', 'gone.txt', 'content')
  t.equal(await ask('upload', '/file-clear'), 'Deleted 2 files.')
  const retried = await gateway.http.send('upload', '/retry')
  t.equal(await retried.answer(), 'heard: read this')
  t.match((await retried.chunk('data-notice')).data.text, /gone\.txt is no longer kept/)
})

t.test('/compact is passed on', async (t) => {
  t.equal(await ask('compact', '/COMPACT keep the plan'), 'heard: /compact keep the plan')
})

t.test('files expire after fileTtlMs', async (t) => {
  const other = await Gateway.start(t, (config) => {
    config.gateway.fileTtlMs = 2000
  })
  const chat = await other.socket('ttl')
  chat.socket.send(JSON.stringify({ type: 'message', id: 'f', files: [filePart('a.txt', 'text/plain', 'content')] }))
  t.match((await chat.end('f')).text, /^heard: \[Attached: .*a\.txt/)
  t.ok(await eventually(async () => (await chat.ask('/file-list')).startsWith('No files')))
})

t.test("/usage shows what was spent, and a sender's spent budget declines new turns in every chat", async (t) => {
  const other = await Gateway.start(t, (config) => {
    config.budget = { dailyTokens: 1000, dailyUsd: '2.5' }
  })
  const spend = steps('spent', costSoFar(0.25), {
    verb: 'end',
    args: '{"stopReason":"end_turn","usage":{"totalTokens":600}}',
  })
  await other.http.ask('a', spend)
  t.match(
    await other.http.ask('a', '/usage'),
    /^This session: 1 turn, 600 tokens, \$0.25\nYou, today: 600 tokens, \$0.25\nDaily budget: 1000 tokens, \$2.50; it resets at midnight, in \d+/,
  )
  await other.http.ask('b', spend)
  await other.crashAndRestart()
  t.match(await other.http.ask('c', 'echo more'), /^Your daily budget is spent.*resets at midnight/)
  t.equal(await (await other.socket('d')).ask('echo another sender'), 'another sender')
})
