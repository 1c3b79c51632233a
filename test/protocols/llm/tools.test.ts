import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { isAlive } from '../../../src/os/process-tree.js'
import { Model } from '../../fakes/model.js'
import { TOKEN } from '../../support/gateway.js'
import { eventually } from '../../support/waiting.js'
import { KEY, startLlm, tool } from './harness.js'

const model = await Model.start(t)
const baseUrl = model.url

t.test('what is risky waits for a person', async (t) => {
  const gateway = await startLlm(t, { baseUrl }, (config) => delete config.policy)
  const { home } = gateway
  const chat = await gateway.socket('asks')
  let questions = 0
  const answered = async (prompt, answer, meanwhile = () => {}) => {
    const id = chat.send(prompt)
    const { text: question } = await chat.question(++questions)
    meanwhile()
    chat.send(answer)
    return { question, result: (await chat.end(id)).text }
  }

  t.match(await answered('[[shell touch made]]', '/deny'), { question: 'touch made', result: 'Permission was denied' })
  t.notOk(existsSync(join(home.workspace, 'made')))

  const file = home.write('workspace/a.txt', 'one\r\ntwo\r\ntwo\r\n')
  t.match(await chat.ask(tool('read_file', { path: 'a.txt', limit: 1 })), /one\s+\[The file has 3 lines/)
  const edit = (old_text) => tool('edit_file', { path: 'a.txt', old_text, new_text: '$&\n1' })
  t.match(await answered(edit('two'), '/approve'), { result: 'occurs 2 times' })
  t.match(await answered(edit('one\ntwo'), '/approve'), { question: `--- ${file}\n- one\n- two\n+ $&` })
  t.equal(readFileSync(file, 'utf8'), '$&\r\n1\r\ntwo\r\n')
  await answered(tool('write_file', { path: 'new/b.txt', content: 'b' }), '/approve')
  t.equal(readFileSync(join(home.workspace, 'new/b.txt'), 'utf8'), 'b')

  const overwrite = async (path) => (await answered(tool('write_file', { path, content: 'c' }), '/deny')).question
  t.match(await overwrite('new/b.txt'), '- b\n+ c')
  const unquoted = await overwrite(home.write('outside.txt', 'private words'))
  t.match(unquoted, /- \[… 1 kB …\]\n\+ c/, 'a write that nobody has approved is no way to read')
  t.notMatch(JSON.stringify(chat.frames), 'private words')
  const inGbk = home.write('workspace/gbk.txt', Buffer.from([0xd6, 0xd0, 0xce, 0xc4]))
  t.match(await overwrite(inGbk), /- \[… 1 kB …\]\n\+ c/, 'what is not UTF-8 does not pass for a new file')
  const everywhere = tool('edit_file', { path: 'a.txt', old_text: '1', new_text: '2', replace_all: true })
  t.match(await answered(everywhere, '/deny'), { question: 'Edit every match in' })

  const folder = join(home.workspace, 'swapped')
  mkdirSync(folder)
  const swap = () => {
    rmSync(folder, { recursive: true })
    symlinkSync(home.agentDir, folder)
  }
  t.match(await answered(tool('write_file', { path: 'swapped/c', content: 'c' }), '/approve', swap), {
    result: 'leads somewhere else',
  })
  t.notOk(existsSync(join(home.agentDir, 'c')))

  symlinkSync(gateway.configPath, join(home.workspace, 'link'))
  await chat.ask('/show tools on')
  t.match(await chat.ask(tool('read_file', { path: 'link' })), 'Permission was denied')
  t.match(await chat.ask(tool('write_file', { path: 'link', content: '' })), 'Permission was denied')
  t.notMatch(JSON.stringify(chat.frames), TOKEN)
  t.match(await chat.ask(tool('read_file', { file: 1 })), 'The input is not valid')

  home.write('workspace/report.txt', 'report')
  t.match(
    await chat.ask(tool('send_file', { path: 'report.txt' })),
    'on its way to the user',
    'a chat tool asks nobody',
  )
})

t.test("an edit keeps to the file's line endings", async (t) => {
  const gateway = await startLlm(t, { baseUrl })
  const chat = await gateway.socket('endings')
  for (const [before, old_text, new_text, after] of [
    ['a\r\nb\r\nc', '\nb', '', 'a\r\nc'],
    ['\ufeffa\r\nb\r\n', '\nb', '\nc', '\ufeffa\r\nc\r\n'],
    ['a\nb\nc\r\n', 'a\nb', 'a\n1\nb', 'a\n1\nb\nc\r\n'],
    ['a\nb\nc\r\nd', 'c\nd', 'e', 'a\nb\ne'],
  ]) {
    const path = gateway.home.write('workspace/endings.txt', before)
    await chat.ask(tool('edit_file', { path, old_text, new_text }))
    t.equal(JSON.stringify(readFileSync(path, 'utf8')), JSON.stringify(after))
  }
})

t.test('a shell command', async (t) => {
  const gateway = await startLlm(t, { baseUrl })
  const pidFile = join(gateway.home.workspace, 'pids')
  const lasting = 'sleep 600 & echo $$ $! > new; mv new pids; wait'
  const pids = async () => {
    const found = await eventually(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8'))
    rmSync(pidFile)
    return found.trim().split(' ').map(Number)
  }
  const ended = (all) => eventually(() => !all.some(isAlive))

  await t.test('has no secrets and no input, and its output is bounded', async (t) => {
    const chat = await gateway.socket('plain')
    const environment = await chat.ask('[[shell env]]')
    t.match(environment, 'HOME=')
    t.notMatch(environment, KEY)
    t.equal(await chat.ask('[[shell cat; echo oops >&2; exit 7]]'), 'result: oops\n[The command exited with status 7.]')
    t.match(
      await chat.ask('[[shell seq 1000000]]'),
      /^result: 1\n2\n.{10000,16000}characters left out.{10000,16000}\n1000000\n/s,
    )
  })

  await t.test('ends at its time limit, and on a cancel', async (t) => {
    const chat = await gateway.socket('stopped')
    t.match(await chat.ask(tool('bash', { command: lasting, timeout_seconds: 2 })), 'it ran for more than 2 s')
    await ended(await pids())
    const id = chat.send(`[[shell ${lasting}]]`)
    const running = await pids()
    chat.send('/cancel')
    t.match((await chat.end(id)).text, 'cancelled')
    await ended(running)
    t.equal(await chat.ask('next'), 'ok')
  })

  await t.test('ends with its thread', async (t) => {
    const chat = await gateway.socket('thread')
    const id = chat.send(`[[shell ${lasting}]]`)
    const running = await pids()
    await gateway.cli('restart', 'session/ws:thread', '--force')
    t.match(JSON.stringify(await chat.end(id)), 'interrupted')
    await ended(running)
  })

  await t.test('ends with a killed gateway, and the history is valid afterwards', async (t) => {
    ;(await gateway.socket('killed')).send(`[[shell ${lasting}]]`)
    const running = await pids()
    await gateway.kill('SIGKILL')
    await ended(running)
    await gateway.start()
    t.equal(await (await gateway.socket('killed')).ask('and now?'), 'ok')
    t.match(model.requests.at(-1).messages.slice(1), [
      { role: 'user', text: 'sleep 600' },
      { role: 'assistant', calls: ['bash'] },
      { role: 'tool', text: 'may or may not have run' },
      { role: 'assistant' },
      { role: 'user', text: 'and now?' },
    ])
  })
})

t.test('MCP tools ask too, and a server that fails costs only its own tools', async (t) => {
  const script = fileURLToPath(new URL('mcp-server.js', import.meta.url))
  const mcpServers = {
    own: { command: process.execPath, args: [script], env: { GREETING: 'hi' } },
    missing: { command: '/no/such/server' },
  }
  const gateway = await startLlm(t, { baseUrl, mcpServers }, (config) => {
    config.policy = { rules: [{ action: 'allow', tool: 'own__crash' }] }
  })
  const chat = await gateway.socket('mcp')
  t.match(await chat.ask(tool('own__crash')), 'Connection closed')
  await chat.notice(/"missing" is not available/)
  const id = chat.send(tool('own__whoami'))
  t.match((await chat.question()).text, 'own__whoami')
  chat.send('/approve')
  t.equal((await chat.end(id)).text, `result: hi key=undefined parent=${gateway.process.pid}`)
  await gateway.kill()
  t.same(gateway.home.pids(), [])
})
