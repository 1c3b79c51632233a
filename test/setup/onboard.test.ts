import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { renderUnicodeCompact } from 'uqr'
import { Model } from '../fakes/model.js'
import { AGENT_COMMAND, Home } from '../support/home.js'
import { HttpClient } from '../support/http-client.js'
import { PLATFORMS } from '../support/platforms.js'
import { SocketClient } from '../support/socket-client.js'
import { NO_TMUX, Tmux } from '../support/tmux.js'

const INDEX = '.tia-gateway/directories.json'
const inTmux = (name, body) => t.test(name, { skip: NO_TMUX }, body)
const indexOf = (home) => readFileSync(join(home.path, INDEX), 'utf8')
const entryOf = (home) => JSON.parse(indexOf(home)).directories[home.path]
const saveInline = (home, config) => home.write(INDEX, { directories: { [home.path]: { config } } })
const linksOf = async (home) => JSON.parse((await home.cli(['link', '--json'])).stdout).links

async function typeAgent(tmux, command = AGENT_COMMAND) {
  await tmux.pick('Which agent', 'Another ACP agent')
  await tmux.answer('The command', command)
}

/** A home that holds nothing but the fake's addresses, with the bare command at that channel's first question. */
async function atChannel(t, type, label, addressesOf) {
  const home = new Home(t)
  const fake = await PLATFORMS[type].start()
  home.cleanups.push(() => fake.close())
  Object.assign(home.env, fake.env, { LARK_APP_SECRET: fake.channel.appSecret ?? '' })
  saveInline(home, { channels: [{ id: 'chat', type, ...addressesOf(fake) }] })
  const tmux = new Tmux(home)
  await typeAgent(tmux)
  await tmux.pick('Where do you want', label)
  await tmux.pick('has such a channel', 'Set up chat')
  const sees = (user, words) => fake.until(() => fake.shown(user).some(({ text }) => text.includes(words)))
  return {
    home,
    fake,
    tmux,
    async pair() {
      await tmux.confirm('Pair with it now?', true)
      await fake.write(fake.users.owner, (await tmux.shows(/\/pair \w{8}/))[0])
      await tmux.shows('Paired with')
      await sees(fake.users.owner, 'paired')
    },
    async startAndChat(user = fake.users.owner) {
      await tmux.confirm('Add another channel?', false)
      await tmux.shows('Starting.')
      await tmux.shows(/Connected|online/)
      await fake.write(user, 'echo first answer')
      t.ok(await sees(user, 'first answer'))
      t.same(fake.violations, [])
      const { screen } = tmux
      // WhatsApp's pairing code is there to be read.
      const secrets = [...fake.secrets].filter((secret) => !screen.includes(`into your phone: ${secret}`))
      t.same(
        secrets.filter((secret) => screen.includes(secret)),
        [],
        'no secret is on the screen',
      )
    },
  }
}

t.jobs = 2

inTmux('an empty home gets to a first answer over HTTP and WebSocket', async (t) => {
  const home = new Home(t)
  home.env.PATH += `:${home.path}/bin`
  home.program('qwen', '')
  const tmux = new Tmux(home)
  await tmux.shows(/Setting up[\s\S]*Qwen Code \(installed\)[\s\S]*Claude Code\s/)
  await typeAgent(tmux)
  await tmux.shows('It answers: heard')
  await tmux.pick('Where do you want', 'Web chat')
  await tmux.answer('Port', 'many')
  await tmux.shows('port: expected number')
  await tmux.pick('What now?', 'Try again')
  await tmux.answer('Port', '0')
  await tmux.confirm('Add another channel?', true)
  await tmux.pick('Where do you want', 'WebSocket')
  await tmux.answer('Port', '0')
  await tmux.confirm('Add another channel?', false)
  await tmux.shows(/Web chat: http\S+token=/)
  const [http, socket] = await linksOf(home)
  t.equal(await new HttpClient(http).ask('a', 'echo one'), 'one')
  const client = await SocketClient.open(socket, 'b')
  t.equal(await client.ask('echo two'), 'two')
  await client.close()
  t.same(
    entryOf(home).config.channels.map(({ id, port }) => [id, port]),
    [
      ['http-main', 0],
      ['websocket-main', 0],
    ],
  )
})

inTmux('Telegram: a wrong token is asked for again, and the owner pairs', async (t) => {
  const flow = await atChannel(t, 'telegram', 'Telegram', ({ channel }) => ({ apiBaseUrl: channel.apiBaseUrl }))
  const { tmux, fake } = flow
  await tmux.answer('Bot token', '1:wrong')
  await tmux.shows('rejected the bot token')
  await tmux.pick('What now?', 'Try again')
  await tmux.answer('Bot token', ` ${fake.channel.botToken} `)
  await tmux.shows(`@${fake.bot.username}`)
  await flow.pair()
  await flow.startAndChat()
})

inTmux('Lark: a secret from the environment is saved by its name', async (t) => {
  const flow = await atChannel(t, 'lark', 'Lark', ({ channel }) => ({ domain: channel.domain }))
  const { tmux, fake, home } = flow
  await tmux.pick('Where was the app made?', fake.channel.domain)
  await tmux.answer('App ID', fake.channel.appId)
  await tmux.confirm('use the variable LARK_APP_SECRET', true)
  await flow.pair()
  await flow.startAndChat()
  t.equal(entryOf(home).config.channels[0].appSecret, '${LARK_APP_SECRET}')
})

inTmux('WeChat: whoever scans the code is the owner, and a second run offers a new login', async (t) => {
  const flow = await atChannel(t, 'wechat', 'WeChat', (fake) => fake.channelWithoutToken)
  await flow.tmux.shows(renderUnicodeCompact(await flow.fake.login.scan(), { border: 2 }).split('\n')[3])
  await flow.startAndChat()

  const again = new Tmux(flow.home, 'onboard')
  await again.pick('Which agent', 'Keep')
  await again.pick('Where do you want', 'WeChat')
  await again.pick('has such a channel', 'Set up chat')
  await again.confirm('Log in anew?', true)
  await flow.fake.login.scan()
  await again.shows('has taken the login up')
  await again.confirm('Add another channel?', false)
  await again.shows('exit status 0')
})

inTmux('WhatsApp: the linked account is the owner', async (t) => {
  const addresses = ({ channel, account }) => ({
    webSocketUrl: channel.webSocketUrl,
    phoneNumber: account.split('@')[0],
  })
  const flow = await atChannel(t, 'whatsapp', 'WhatsApp', addresses)
  await flow.fake.enterCode((await flow.tmux.shows(/into your phone: (\S{8,})/))[1])
  await flow.startAndChat(flow.fake.account)
})

inTmux('onboard saves the built-in agent to --config, keeps the inline config, and exits', async (t) => {
  const home = new Home(t)
  const model = await Model.start(t)
  const inline = { protocol: { agent: { preset: 'pi' } } }
  saveInline(home, inline)
  const file = home.write(
    'own.json',
    '// Mine\n{ "protocol": { "agent": { "preset": "pi" } }, "channels": [{ "type": "http" }] }',
  )
  const tmux = new Tmux(home, 'onboard', '--config', 'own.json')
  await tmux.pick('Which agent', 'The built-in agent')
  await tmux.pick('Which API?', 'OpenAI')
  await tmux.answer('Its address', `${model.url}/v1`)
  await tmux.answer('API key', 'sk-only-for-the-fake')
  await tmux.answer("The model's name", 'mock')
  await tmux.shows('It answers: ok')
  await tmux.pick('Where do you want', 'Leave the channels')
  await tmux.shows('exit status 0')
  t.match(model.requests, [{ key: 'sk-only-for-the-fake', model: 'mock' }])
  t.match(readFileSync(file, 'utf8'), /^\/\/ Mine\n[\s\S]*"type": "llm"/)
  t.same(entryOf(home), { config: inline, configPath: file })
})

inTmux('an agent that is missing or logged out says so, and Ctrl-C at a question saves nothing', async (t) => {
  const home = new Home(t)
  home.env.AGENT_DIR = home.agentDir
  const loggedOut = home.write('agent/logged-out', '')
  const tmux = new Tmux(home)
  await typeAgent(tmux, 'no-such-agent')
  await tmux.shows('"no-such-agent" was not found')
  await tmux.pick('What now?', 'Change the agent')
  await typeAgent(tmux)
  await tmux.shows('Log in to')
  rmSync(loggedOut)
  await tmux.pick('What now?', 'Try it again')
  await tmux.shows('Where do you want')
  tmux.press('C-c')
  await tmux.shows(/The config is unchanged\.\s+exit status 1/)
  t.notOk(existsSync(join(home.path, INDEX)))
})

inTmux('Ctrl-C while the agent is silent ends it, and leaves the old config whole', async (t) => {
  const home = new Home(t)
  const silent = home.write(
    'silent.js',
    'console.error(require("fs").writeFileSync("agent/journal", `{"pid":${process.pid}}\\n`)); setInterval(() => {}, 999)',
  )
  saveInline(home, { protocol: { agent: { preset: 'pi' } } })
  const before = indexOf(home)
  const tmux = new Tmux(home, 'onboard')
  await typeAgent(tmux, `node "${silent}"`)
  const { pid } = await home.journaled()
  tmux.press('C-c')
  await tmux.shows('exit status 1')
  t.equal(indexOf(home), before)
  t.throws(() => process.kill(pid, 0))
  t.same(readdirSync(join(home.path, '.tia-gateway/trials')), [])
})

t.test('without a terminal nothing is asked', async (t) => {
  const home = new Home(t)
  t.match(await home.cli([]), { status: 1, stderr: /tia-gateway onboard/ })
  t.match(await home.cli(['onboard']), { status: 1, stderr: /needs a terminal/ })
})
