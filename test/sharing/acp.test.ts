import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Editor } from '../support/editor.js'
import { Gateway } from '../support/gateway.js'
import { Home } from '../support/home.js'
import { steps } from '../support/prompts.js'
import { PNG } from '../support/samples.js'
import { eventually } from '../support/waiting.js'

const PIXEL = PNG.toString('base64')
const gateway = await Gateway.start(t, (config) => {
  // Housekeeping comes every second.
  config.gateway.fileTtlMs = 2000
})
const { home } = gateway
const seatsOf = async (gateway) =>
  (await gateway.call('store', 'chatList', 'all', ['terminal'])).map(({ chat }) => chat)

async function joined(gateway, chatId) {
  const socket = await gateway.socket(chatId)
  return { socket, editor: await (await Editor.start(gateway.home, `ws:${chatId}`)).open() }
}

t.test('the channel starts with its first client, whose seat goes when it quits', async (t) => {
  t.notOk(await gateway.actor('channel/terminal'))
  const { editor } = await joined(gateway, 'first')
  t.match(await gateway.actor('channel/terminal'), { state: 'running' })
  t.match(await seatsOf(gateway), [/^terminal:editor-/])
  t.equal(await editor.quit(), 0)
  t.same(await seatsOf(gateway), [])
})

t.test('the seat of a client that vanished is removed with its outbox, and that of an idle one stays', async (t) => {
  const idle = await joined(gateway, 'idle')
  await idle.editor.prompt('echo here')
  const before = await seatsOf(gateway)
  const { editor, socket } = await joined(gateway, 'vanishing')
  editor.process.kill('SIGKILL')
  await socket.ask('echo unseen')
  await eventually(async () => (await seatsOf(gateway)).length === 1)
  t.same(await seatsOf(gateway), before)
  t.same(await gateway.call('store', 'outbox', 'chatsWithPending', ['terminal']), [])
})

t.test("with no chat, a session is a fresh conversation in the editor's directory, and takes images", async (t) => {
  const project = join(home.workspace, 'my project')
  mkdirSync(project)
  const editor = await (await Editor.start(home)).open(project)
  await editor.prompt('inspect', { type: 'image', mimeType: 'image/png', data: PIXEL })
  const { opened, prompt } = JSON.parse(editor.text.slice(editor.text.indexOf('{')))
  t.equal(opened.cwd, project)
  t.match(
    prompt.find(({ type }) => type === 'image'),
    { data: PIXEL },
  )
})

t.test('an editor is told when the agent cannot work in its directory', async (t) => {
  const editor = await (await Editor.start(home)).open(join(home.workspace, 'gone'))
  await editor.sees("gateway's own directory instead")
  t.match(editor.text, join(home.workspace, 'gone'))
})

t.test('other conversations are listed, and replayed when loaded, even in the middle of a turn', async (t) => {
  const socket = await gateway.socket('listed')
  await socket.ask('echo the past')
  socket.send('hold listed')
  await socket.delta('before')
  const editor = await Editor.start(home)
  const { sessions } = await editor.agent.request('session/list', {})
  t.match(sessions[0], { title: 'echo the past', cwd: home.workspace })
  await editor.load(sessions[0].sessionId)
  t.match(editor.text, /^the past/, 'the past comes before the response')
  await editor.sees('before')
  home.openGate('listed')
  await editor.sees('after')
  t.same(editor.prompts, ['[ws:listed] echo the past', '[ws:listed] hold listed'])
  t.equal(editor.text, 'the pastbefore after')
  await t.rejects(editor.load('conversation-9999'), /no conversation 9999/)
  await t.rejects(editor.load('nonsense'), /no session "nonsense"/)
})

t.test("it answers another chat's approval, and sees the tool call", async (t) => {
  const { editor, socket } = await joined(gateway, 'approval')
  const id = socket.send('ask rm -r build')
  const request = await editor.request()
  t.match(request, {
    toolCall: { kind: 'execute', content: [{ content: { text: /rm -r build/ } }] },
    options: [{ kind: 'allow_once' }, { kind: 'allow_always' }, { kind: 'reject_once' }],
  })
  request.pick('deny')
  t.equal((await socket.end(id)).text, 'outcome:reject_once')
  await editor.sees('outcome')
  t.match(editor.all('tool_call'), [{ title: 'rm -r build', status: 'pending' }])
  t.match(editor.all('tool_call_update'), [{ status: 'failed' }])
})

t.test("cancel stops its own turn, or drops its prompt that waits behind another's", async (t) => {
  const { editor, socket } = await joined(gateway, 'cancel')
  const own = editor.prompt('hold never')
  await editor.sees('before')
  await editor.cancel()
  t.equal(await own, 'cancelled')

  const id = socket.send('hold other')
  await editor.until(() => editor.prompts.length > 0)
  const waiting = editor.prompt('echo dropped')
  await editor.sees('Queued')
  await editor.cancel()
  t.equal(await waiting, 'cancelled')
  home.openGate('other')
  t.match(await socket.end(id), { outcome: 'completed' })
  await t.rejects(editor.prompt('fail -32603 out of credit'), /out of credit/)
})

t.test('nothing is shown twice after its channel crashes, and a prompt outlives the gateway', async (t) => {
  const gateway = await Gateway.start(t)
  const { editor } = await joined(gateway, 'crash')
  const first = editor.prompt(steps('one ', { verb: 'ask', args: 'ls' }, ' two'))
  const request = await editor.request()
  await gateway.call('restart', 'channel/terminal', true)
  await editor.sees('Connected again')
  request.pick('once')
  t.equal(await first, 'end_turn')
  t.same(editor.text.match(/\bone\b|outcome|two/g), ['one', 'outcome', 'two'])
  t.equal(editor.requests.length, 1)

  const cut = editor.prompt('ask cut')
  const open = await editor.request(2)
  await gateway.kill('SIGKILL')
  const during = editor.prompt('echo sent in the outage')
  await gateway.start()
  await Promise.all([cut, during])
  t.match(editor.text, /Send \/retry.*sent in the outage$/s)
  t.ok(open.signal.aborted)
  t.same(gateway.home.prompts().slice(1), ['ask cut', 'echo sent in the outage'])
})

t.test('a session that cannot be had says why', async (t) => {
  await t.rejects((await Editor.start(home, 'nowhere:1')).open(), /"nowhere:1" is not a chat/)
  await t.rejects((await Editor.start(new Home(t))).open(), /No gateway is running/)
})
