import t from 'tap'
import { styledMarkdown } from '../../src/cli/chat/styles.js'
import { Command } from '../support/command.js'
import { Gateway } from '../support/gateway.js'
import { steps } from '../support/prompts.js'

const gateway = await Gateway.start(t)
const { home } = gateway
const piped = (lines, ...args) => home.cli(['chat', ...args], { input: lines.join('\n') })
const running = (chat) => new Command(home, 'chat', chat)

t.test('each line is a prompt, it ends after the last answer, and the chat sees it all', async (t) => {
  const socket = await gateway.socket('pipes')
  const tool = { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Read a.ts', status: 'completed' }
  const result = await piped(['sleep 50 **one**', '', steps(tool, 'two')], 'ws:pipes')
  t.same(result, { status: 0, stdout: '**one**\ntwo\n', stderr: '✓ Read a.ts\n' })
  t.match(await socket.frame(({ text }) => text === 'two'), { from: { chat: /^terminal:shell-/ } })
})

t.test('with no chat it starts a conversation, or with no input offers the recent ones', async (t) => {
  t.match(await piped(['echo alone']), { status: 0, stdout: /^alone\n$/ })
  t.match((await piped([])).stdout, /^1\. .* echo alone\n2\. .*ws:pipes +sleep 50/)
})

t.test('the next line answers an approval; with none, and nobody else there, it is denied', async (t) => {
  const { stdout, stderr } = await piped(['ask make', '1', 'ask make clean', 'echo last'])
  t.match(stdout, /make\n1\. Allow once.*outcome:allow_once.*outcome:reject_once\nlast\n$/s)
  t.match(stderr, /Nobody is here to answer/)
})

t.test('a line that leaves a question open is told why, and the next one may answer', async (t) => {
  const mistyped = await piped(['ask make', '/approve yes', '/approve 7', '1'])
  t.match(mistyped, { stdout: /outcome:allow_once\n$/, stderr: /\/approve \[always\].*does not offer that/s })
  const inquiry = 'mcp ask_user {"question": "Which?"}'
  t.match(await piped([inquiry, '/queue', 'blue']), { stdout: /result: .*blue/, stderr: /waiting/ })
  t.match(await piped([inquiry, '/new', 'echo next']), { stdout: /next\n$/, stderr: /Nobody is here/ })
  t.match(await piped([inquiry, '/cancel', 'echo next']), { stdout: /\nnext\n$/ })
})

t.test("a line held ready for its own approval does not answer another chat's", async (t) => {
  const socket = await gateway.socket('theirs')
  const id = socket.send(steps({ gate: 'theirs' }, { verb: 'ask', args: 'theirs' }))
  await home.prompted('theirs')
  const chat = running('ws:theirs')
  chat.typeLast('ask ours', '1')
  await chat.shows('Queued')
  home.openGate('theirs')
  await chat.shows('asks for permission: theirs')
  await socket.ask('/deny')
  t.equal((await socket.end(id)).text, 'outcome:reject_once')
  t.match(await chat.shows('outcome:allow_once'), /^\[ws:theirs\] steps/m)
})

t.test('agent text cannot steer the terminal', async (t) => {
  const title = { sessionUpdate: 'tool_call', toolCallId: 'a', title: '\x1b]0;title\x07', status: 'failed' }
  const { stdout, stderr } = await piped([steps('a\x1b[2Jb\x9b1m\r', title)])
  t.notMatch(stdout + stderr, /[^\P{Cc}\n]/u)
  t.match(stdout, /^a.\[2Jb/)
  const markdown = '&#27;[2J &#13; `\x1b[H` [a](<b\x1b[1m&#13;>)\n\n```\n\x1b[3J\n```\n\n|a|\n|-|\n|\x07&#12;|'
  t.notMatch(styledMarkdown(markdown), /[^\P{Cc}\n]/u)
})

t.test('a failed turn and a wrong chat exit with 1, and Ctrl-C cancels the turn', async (t) => {
  t.match(await piped(['fail -32603 out of credit']), { status: 1, stdout: /out of credit/ })
  t.match(await piped([], 'nowhere'), { status: 1, stderr: /"nowhere" is not a chat.*http, ws/ })
  const chat = running('ws:interrupted')
  chat.type('hold never')
  await chat.shows('before')
  chat.process.kill('SIGINT')
  t.equal(await chat.status, 130)
  t.ok(await home.journaled('end', ({ cancelled }) => cancelled))
})

t.test('a client that has stopped reading holds nobody up, and gets all once it goes on', async (t) => {
  const socket = await gateway.socket('stalled')
  const chat = running('ws:stalled')
  chat.type('echo ready')
  await chat.shows('ready')
  chat.process.kill('SIGSTOP')
  t.equal((await socket.ask('bulk 40 50000')).length, 2_000_000)
  await socket.ask('echo end')
  chat.process.kill('SIGCONT')
  t.equal((await chat.shows('\nend')).match(/x/g).length, 2_000_000)
})

t.test('a schedule made in a terminal belongs to the chat that it has joined', async (t) => {
  const socket = await gateway.socket('heir')
  const chat = running('ws:heir')
  chat.type('/schedule in 1s sleep 0 on time', '/schedule in 1h echo later')
  await socket.frame(({ text }) => text === 'on time')
  chat.typeLast('/schedule list', '/new')
  await chat.status
  await chat.shows('echo later')
  t.match(await socket.ask('/schedule list'), /echo later/)
})

t.test('with no chat that outlasts the terminal, a schedule is refused', async (t) => {
  const { stdout, stderr } = await piped(['/schedule in 1h echo lost'])
  t.match(stdout + stderr, /^A schedule needs a chat that is still there/)
})

t.test('the operator can cancel its turn, and a reload gives its channel the new settings', async (t) => {
  const chat = running('ws:steered')
  chat.type('hold steered')
  await chat.shows('before')
  const { chats } = JSON.parse((await gateway.cli('history', '--json')).stdout)
  const seat = chats.find(({ chat, waiting }) => chat.startsWith('terminal:') && waiting).chat
  t.match(await gateway.cli('cancel', seat), { status: 0, stdout: /Cancelling/ })
  t.match(await gateway.cli('channel', 'stop', 'terminal'), { status: 1, stderr: /starts by itself/ })
  await gateway.cli('config', 'set', 'gateway.maxFileBytes', '1000000')
  t.match(await gateway.cli('reload'), { stdout: /Restarted: http, ws, terminal\./ })
  gateway.links = await gateway.call('links')
  chat.typeLast('echo still here')
  await chat.shows('still here')
})

t.test('it carries on when the gateway is restarted', async (t) => {
  const chat = running('ws:restart')
  chat.type('whoami')
  const [session] = /session:\S+/.exec(await chat.shows('turn:1'))
  await gateway.kill()
  await chat.shows('The gateway is away')
  chat.typeLast('whoami')
  await gateway.start()
  t.ok(await chat.shows(`${session} turn:2`))
})

t.test("no configured channel may take the built-in one's id", async (t) => {
  const channels = [{ type: 'websocket', id: 'terminal' }]
  const config = home.write('reserved.json', { ...gateway.config, channels })
  t.match(await home.cli(['start', '--config', config]), { status: 1, stderr: /a built-in channel has this id/ })
})
