import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { inspect, linkTo, permitRead, request, steps } from '../support/prompts.js'
import { filePart } from '../support/samples.js'
import { needsNats, startCluster } from './support.js'

t.test('an agent on a host', needsNats, async (t) => {
  const { gateway, host } = await startCluster(t, {
    broker: 'max_payload: 16384',
    editGateway(config) {
      config.gateway.maxConcurrentSessions = 0
      config.policy = {
        rules: [
          { action: 'deny', path: 'private/**' },
          { action: 'require_approval', path: 'draft.txt' },
        ],
      }
    },
    editHost(config, { home }) {
      home.env.WHERE = 'on the host'
      const mcpServers = [{ name: 'own', command: 'own-server', env: { KEY: 'of the host' } }]
      config.cluster.capacity = 20
      config.protocol.agents = {
        coder: { ...home.agent('modes,close'), mode: 'plan', sessionsPerProcess: 10, mcpServers },
      }
    },
  })
  const { home } = host
  home.write('workspace/notes.txt', 'from the host')
  home.write('workspace/private/key', 'secret')
  symlinkSync(home.write('outside.txt', 'outside'), join(home.workspace, 'link'))

  await t.test("runs in the host's directory, environment and mode, with the host's MCP servers", async (t) => {
    const chat = await gateway.socket('where')
    const seen = await inspect(chat)
    t.match(seen, { cwd: home.workspace, opened: { cwd: home.workspace }, mode: 'plan', env: { WHERE: 'on the host' } })
    t.match(seen.opened.mcpServers, [{ command: 'own-server' }, { name: 'tia-gateway' }])
    t.equal((await inspect(await gateway.socket('other'))).pid, seen.pid, 'and shares as the host says')
    t.match(await chat.ask('/status'), `alpha:${home.workspace}`)
    t.match(await chat.ask('/list'), `cwd ${home.workspace}`)
    t.match((await gateway.cli('status')).stdout, /cluster +running, online.*\n +host\/alpha +running, online.*coder: /)
  })

  await t.test("messages far above the broker's payload limit pass both ways", async (t) => {
    const text = '世界🙂 '.repeat(200_000).trim()
    t.ok((await (await gateway.socket('large')).ask(text)) === `heard: ${text}`)
  })

  await t.test('it is approved and cancelled', async (t) => {
    const chat = await gateway.socket('asked')
    const asked = chat.send('ask rm -r build')
    await chat.question()
    chat.send('/approve always')
    t.equal((await chat.end(asked)).text, 'outcome:allow_once')
    t.equal(await chat.ask('ask rm -r build'), 'outcome:allow_once', '"always" holds')
    const held = chat.send('hold never')
    await chat.delta('before ')
    chat.send('/cancel')
    await chat.end(held)
    t.ok(await home.journaled('end', ({ cancelled }) => cancelled))
  })

  await t.test("the policy sees the host's disk", async (t) => {
    const chat = await gateway.socket('policy')
    t.equal(await chat.ask(permitRead('notes.txt')), 'outcome:allow_once')
    t.equal(await chat.ask(permitRead('private/key')), 'outcome:reject_once')
    t.equal(await chat.ask(permitRead(host.configPath)), 'outcome:reject_once')
    const linked = chat.send(permitRead('link'))
    await chat.question()
    chat.send('/deny')
    t.equal((await chat.end(linked)).text, 'outcome:reject_once', 'a link that leads out is asked about')
  })

  await t.test("it cannot reach the gateway's disk", async (t) => {
    const path = gateway.home.write('here.txt', 'of the gateway')
    const chat = await gateway.socket('fs')
    t.match(await chat.ask(request('fs/read_text_file', { path })), /"error".*not found/)
    t.match(await chat.ask(`/file-send ${path}`), /not in the agent's directory/)
  })

  await t.test("/cd stays within the host's directory", async (t) => {
    const chat = await gateway.socket('cd')
    mkdirSync(join(home.workspace, 'sub'))
    t.match(await chat.ask('/cd sub'), `alpha:${home.workspace}/sub`)
    t.equal((await inspect(chat)).opened.cwd, join(home.workspace, 'sub'))
    for (const path of ['../..', 'missing', gateway.home.workspace])
      t.match(await chat.ask(`/cd ${path}`), /is not a directory/)
    await chat.ask('/cd ..')
    t.equal((await inspect(chat)).opened.cwd, home.workspace)
  })

  await t.test("a received file arrives on the host's disk", async (t) => {
    const content = randomBytes(300_000)
    const parts = [{ type: 'text', text: 'look' }, filePart('周报 (1).bin', 'application/octet-stream', content)]
    const [, path] = /Attached: (.*) \(app/.exec(await gateway.http.ask('files', { id: 'm1', role: 'user', parts }))
    t.ok(path.startsWith(home.path) && path.endsWith('周报 (1).bin'), path)
    t.ok(readFileSync(path).equals(content))
    t.equal(await gateway.http.ask('files', permitRead(path)), 'outcome:allow_once', 'where it may be read')
  })

  await t.test('an upload is listed by its path on the host, and cleared there', async (t) => {
    const ask = (message) => gateway.http.ask('upload', message)
    const file = filePart('100% 周报.txt', 'text/plain', 'hi')
    await ask('/file-upload-start')
    await ask({ id: 'u1', role: 'user', parts: [file] })
    const [, path] = /^- (.*)$/m.exec(await ask('/file-upload-end'))
    t.ok(path.startsWith(home.path) && path.endsWith('100% 周报.txt'), path)
    t.equal(readFileSync(path, 'utf8'), 'hi')
    t.equal(await ask(permitRead(path)), 'outcome:allow_once')
    writeFileSync(path, 'edited')
    t.match(await ask('/file-list'), `- ${path} (`)
    t.equal(readFileSync(path, 'utf8'), 'edited', 'it is not copied again')
    await ask('/file-clear')
    t.notOk(existsSync(path))
  })

  await t.test('files come from the host by command, by tool and by link, and only those that may', async (t) => {
    const chat = await gateway.socket('out')
    const link = linkTo(join(home.workspace, 'notes.txt'))
    for (const prompt of ['/file-send notes.txt', 'mcp send_file {"path":"notes.txt"}', steps(link)]) {
      const from = chat.frames.length
      await chat.ask(prompt)
      t.match(JSON.stringify(chat.frames.slice(from)), Buffer.from('from the host').toString('base64'), prompt)
    }
    t.match(await chat.ask('/file-send link'), /not in the agent's directory/)
    t.match(await chat.ask('/file-send private/key'), /policy does not let/)
    t.match(await chat.ask('/file-send missing'), /There is no file/)
    home.write('workspace/draft.txt', 'a draft')
    const held = chat.send('mcp send_file {"path":"draft.txt"}')
    await chat.question()
    chat.send('/deny')
    t.match((await chat.end(held)).text, /policy does not let/, 'a rule can make a person decide')
  })

  await t.test('a second gateway, that of doctor, shares the host', async (t) => {
    const chat = await gateway.socket('shared')
    const { pid } = await inspect(chat)
    t.match((await gateway.cli('doctor')).stdout, /ok +agent\/coder: It answers/)
    t.equal((await inspect(chat)).pid, pid)
  })

  await t.test('its exit is told, and the next message works', async (t) => {
    const chat = await gateway.socket('crash')
    t.match(await chat.ask('crash'), /status 3.*out of luck/s)
    t.match(await chat.ask('whoami'), 'turn:2')
  })
})

t.test('chat tools work over HTTP, and a full host makes room or is waited for', needsNats, async (t) => {
  const { gateway } = await startCluster(t, {
    editHost(config, { home }) {
      config.cluster.capacity = 1
      config.protocol.agents.coder = home.agent('http-mcp')
    },
  })
  const chat = await gateway.socket('tools')
  const asked = chat.send('mcp ask_user {"question":"Which?","options":["red","blue"]}')
  await chat.question()

  const more = await gateway.socket('more')
  const [dropped, waiting] = more.sendTogether('echo dropped', 'echo hi')
  await more.notice(/host alpha runs as many agents as it may/)
  t.match((await gateway.cli('doctor')).stdout, /Host alpha is full/)
  more.send('/cancel')
  t.match(JSON.stringify(await more.end(dropped)), /cancel/i)

  chat.send('2')
  t.match((await chat.end(asked)).text, /result: .*blue/)
  t.equal((await more.end(waiting)).text, 'hi', 'the idle session gives way')
  t.match(await chat.ask('whoami'), 'turn:2', 'and is loaded again')
})
