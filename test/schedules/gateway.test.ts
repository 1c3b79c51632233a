import { join } from 'node:path'
import t from 'tap'
import { DAY } from '../../src/base/time.js'
import { Store } from '../../src/store/store.js'
import { Gateway } from '../support/gateway.js'
import { PLATFORMS } from '../support/platforms.js'
import { mcp, steps } from '../support/prompts.js'
import { Stage } from '../support/stage.js'

const YEARLY = '0 0 1 1 *'
const schedulesOf = (gateway, chat) => gateway.call('store', 'schedules', 'of', [chat])
const numberIn = (text) => Number(/#(\d+)/.exec(text)[1])
const queued = (gateway, id) => gateway.logged(({ schedule }) => schedule === id)

/** Kills the gateway, and has `change` made to its store while it is away. */
async function outage(gateway, change) {
  const path = join(gateway.folder, 'gateway.db')
  await gateway.kill('SIGKILL')
  const store = await Store.open(path)
  await store.transact(change)
  store.close()
  await gateway.start()
}

t.test('through a WebSocket', async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.gateway.timeZone = 'Asia/Shanghai'
    config.policy = { default: 'allow' }
  })
  const { home } = gateway
  const runsOf = (words) => home.prompts().filter((text) => text.startsWith('[Scheduled') && text.includes(words))

  await t.test('a schedule is listed, removed, and unknown to other chats; there are 20 at most', async (t) => {
    const [client, other] = [await gateway.socket('list'), await gateway.socket('other')]
    t.match(await client.ask('/schedule'), '/schedule in 10m PROMPT')
    t.match(await client.ask('/schedule at teatime x'), 'For example: /schedule at 09:00')
    const id = numberIn(await client.ask('/schedule cron “0 9 * * 1-5” standup'))
    t.match(
      await client.ask('/schedule list'),
      /^#\d+ repeating "0 9 \* \* 1-5", next at \S+ 09:00 \(Asia\/Shanghai\): standup$/,
    )
    t.match(await other.ask(`/schedule remove ${id}`), 'no schedule with that number')
    for (let n = 1; n < 20; n++) await other.ask('/schedule in 9d filler')
    t.match(await client.ask('/schedule in 9d more'), 'may have 20 schedules')
    t.match(await client.ask(`/schedule remove ${id}`), 'Removed')
    t.match(await client.ask('/schedule list'), 'Nothing is scheduled')
    for (const { id } of await schedulesOf(gateway, 'ws:other')) await other.ask(`/schedule remove ${id}`)
    t.match(await other.ask('/schedule in 一会儿 检查构建'), '例如')
  })

  await t.test('a scheduled prompt is no command, and no part of a collection', async (t) => {
    const client = await gateway.socket('plain')
    await client.ask('/msg-start')
    const id = numberIn(await client.ask('/schedule in 0.1s /msg-cancel'))
    await client.notice(/^\[Scheduled prompt #\d+\] \/msg-cancel$/)
    await client.frame(({ text }) => text === `heard: [Scheduled prompt #${id}]\n/msg-cancel`)
    t.match(await client.ask('/msg-cancel'), 'Dropped 0 collected')
    t.same(await schedulesOf(gateway, 'ws:plain'), [])
  })

  await t.test('nor is it the answer to an open question', async (t) => {
    const client = await gateway.socket('asked')
    const asking = client.ask('mcp ask_user {"question":"Which?"}')
    await client.question()
    await queued(gateway, numberIn(await client.ask('/schedule in 0.1s echo waited')))
    client.send('mine')
    t.match(await asking, 'answered: mine')
    await client.frame(({ text }) => text === 'waited')
  })

  await t.test('the agent needs an approval each time, even where the policy allows all', async (t) => {
    const client = await gateway.socket('tool')
    const propose = (when) => client.ask(mcp('schedule_prompt', { kind: 'cron', when, prompt: 'water the plants' }))
    t.match(await propose('daily'), '0 9 * * 1-5')

    const first = propose('0 9 * * *')
    const { text, question } = await client.question()
    t.match(text, /09:00 \(Asia\/Shanghai\).*water the plants/s)
    t.same(
      question.options.map(({ id }) => id),
      ['once', 'deny'],
    )
    await client.ask('/approve always')
    t.same(await schedulesOf(gateway, 'ws:tool'), [])
    await client.ask('/approve')
    t.match(await first, 'Scheduled as #')

    const second = propose('0 9 * * *')
    await client.question(2)
    await client.ask('/deny')
    t.match(await second, 'nothing was scheduled')
    t.match(await schedulesOf(gateway, 'ws:tool'), { length: 1, 0: { creator: { id: 'ws' } } })
  })

  await t.test('after an outage what was missed runs once, and a channel that is gone has none', async (t) => {
    await (await gateway.socket('away')).ask('/status')
    const missed = { creator: { id: 'ws', role: 'owner' }, cron: YEARLY, dueAt: Date.now() - 1000 * DAY }
    await outage(gateway, ({ schedules }) => {
      schedules.add({ ...missed, key: 'away', chat: 'ws:away', prompt: 'echo caught up' })
      schedules.add({ ...missed, key: 'gone', chat: 'gone:1', prompt: 'echo orphan' })
    })
    const client = await gateway.socket('away')
    await client.frame(({ text }) => text === 'caught up')
    await client.notice(/late, because the gateway was away/)
    await gateway.logged((line) => JSON.stringify(line).includes('no longer in the config'))
    await gateway.crashAndRestart()
    await (await gateway.socket('away')).ask('echo after')
    t.equal(runsOf('caught up').length, 1)
    t.ok((await schedulesOf(gateway, 'ws:away'))[0].dueAt > Date.now())
    t.same([await schedulesOf(gateway, 'gone:1'), runsOf('orphan')], [[], []])
  })

  await t.test('runs do not pile up, and one that waits outlives kill -9', async (t) => {
    const client = await gateway.socket('busy')
    client.send('hold busy')
    await home.prompted('hold busy')
    // Quicker than the command allows.
    const ticks = {
      key: 'tick',
      chat: 'ws:busy',
      creator: { id: 'ws', role: 'owner' },
      prompt: 'echo tick',
      cron: YEARLY,
    }
    const id = await gateway.call('store', 'schedules', 'add', [{ ...ticks, dueAt: Date.now() }])
    await queued(gateway, id)
    for (const n of [1, 2])
      await gateway.call('store', 'schedules', 'run', [id, { role: 'owner', nextAt: Date.now() + n * DAY }])
    t.match(await client.ask('/queue'), /^1 message waiting/)
    await gateway.crashAndRestart()
    await (await gateway.socket('busy')).ask('echo after')
    t.equal(runsOf('tick').length, 1)
  })
})

t.test('through Telegram', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, { mergeDebounceMs: 1 })
  const { fake, gateway, home } = stage
  const { owner } = fake.users
  const say = (user, chat, text) => fake.write(user, `@${fake.bot.username} ${text}`, { chat })

  /** Has a person's schedule come due now. */
  async function hasten(chat) {
    const [{ id, ...schedule }] = await schedulesOf(gateway, `chat:${chat}`)
    await gateway.call('store', 'schedules', 'remove', [id])
    return gateway.call('store', 'schedules', 'add', [{ ...schedule, dueAt: Date.now() }])
  }

  await t.test('the answer goes to its own topic, marked as scheduled', async (t) => {
    const group = fake.group()
    const topics = [fake.topic(group), fake.topic(group)]
    for (const [n, chat] of topics.entries()) say(owner, chat, `/schedule in 1s ${steps('topic', `-${n}`)}`)
    for (const [n, topic] of topics.entries()) {
      await stage.phone(topic).sees(`topic-${n}`)
      const rest = stage.phone(topic).texts.filter((text) => !text.startsWith('Scheduled as'))
      t.match(rest, { length: 2, 0: /^\[Scheduled prompt #\d+\] steps/, 1: `topic-${n}` })
    }
    t.same(fake.shown(group), [])
  })

  await t.test('only the creator or an owner removes one', async (t) => {
    const chat = fake.group()
    const group = stage.phone(chat)
    say(fake.user(30), chat, '/schedule in 1d x')
    const id = numberIn((await group.sees('Scheduled as')).text)
    say(fake.user(31), chat, `/schedule remove ${id}`)
    await group.sees('Only whoever made')
    say(owner, chat, `/schedule remove ${id}`)
    await group.sees('Removed')
    t.same(await schedulesOf(gateway, `chat:${chat}`), [])
  })

  await t.test("it is not merged with its creator's waiting message", async (t) => {
    const phone = stage.phone()
    await phone.ask('/schedule in 1d echo apart')
    phone.write(steps({ gate: 'merge' }, 'first'))
    await home.prompted('"merge"')
    phone.write('echo typed')
    await phone.sees('Queued')
    await queued(gateway, await hasten(phone.user))
    home.openGate('merge')
    await home.prompted('apart')
    t.match(home.prompts().slice(-2), [/^echo typed$/, /^\[Scheduled prompt #\d+\]\necho apart$/])
  })

  await t.test('a run has the role that its creator has now, and there is none once they are shut out', async (t) => {
    const phone = stage.phone()
    const chat = `chat:${phone.user}`
    await gateway.cli('access', 'owner', 'chat', String(phone.user))
    await phone.ask(`/schedule cron "${YEARLY}" echo rights`)
    await gateway.call('store', 'people', 'set', ['chat', { id: String(phone.user), role: 'member' }])
    await hasten(phone.user)
    await phone.sees(/^rights$/)
    const [run] = await gateway.call('store', 'history', 'messages', [
      [await gateway.call('store', 'inbox', 'latestSeq', [])],
    ])
    t.match(run.sender, { id: chat, role: 'member' })

    await gateway.cli('access', 'revoke', 'chat', String(phone.user))
    await hasten(phone.user)
    await gateway.logged((line) => JSON.stringify(line).includes(`${chat} is no longer admitted`))
    t.same(await schedulesOf(gateway, chat), [])
    t.equal(home.prompts().filter((text) => text.includes('rights')).length, 1)
  })

  stage.check(t)
})

t.test('the heading of a run is shown once, though a crash falls before its turn', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, {}, (config) => {
    config.gateway.maxConcurrentSessions = 1
  })
  const [busy, phone] = [stage.phone(), stage.phone()]
  await busy.write(steps({ gate: 'never' }))
  await stage.home.prompted('"never"')
  await phone.write('/schedule in 1s echo later')
  await phone.sees('[Scheduled prompt')
  await stage.gateway.call('restart', `session/chat:${phone.user}`, true)
  await phone.sees(/^later$/)
  t.equal(phone.texts.filter((text) => text.startsWith('[Scheduled prompt')).length, 1)
})

t.test("a run is refused when its creator's budget is spent", async (t) => {
  const gateway = await Gateway.start(t, (config) => {
    config.budget = { dailyTokens: 0 }
  })
  const client = await gateway.socket('poor')
  await client.ask('/schedule in 0.1s echo costly')
  await client.frame(({ text }) => /budget is spent/.test(text))
  t.same(gateway.home.prompts(), [])
})
