import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { steps } from '../../support/prompts.js'
import { Stage } from '../../support/stage.js'

const stage = await Stage.start(t, PLATFORMS.telegram, {}, (config, _gateway, fake) => {
  config.channels[0].allowFrom.push(fake.users.friend)
})
const { fake, gateway, home } = stage
const { owner, friend, stranger } = fake.users
const mention = `@${fake.bot.username}`

t.test('in a group only an admitted person who mentions the bot is answered', async (t) => {
  const chat = fake.group()
  const group = stage.phone(chat)
  fake.write(friend, 'echo small talk', { chat })
  fake.write(stranger, `${mention} echo intrusion`, { chat })
  fake.write(friend, `${mention} echo wanted`, { chat })
  await group.sees('wanted')
  t.same(group.texts, ['wanted'])
  t.same(home.prompts(), ['echo wanted'])
  t.same(fake.shown(friend), [])
})

t.test('topics whose turns end together each get their own answer, from their own session', async (t) => {
  const group = fake.group()
  const topics = [fake.topic(group), fake.topic(group)]
  for (const [n, chat] of topics.entries())
    fake.write(owner, `${mention} ${steps({ gate: 'topics' }, `for topic ${n}`)}`, { chat })
  const [first, second] = await Promise.all(topics.map((_, n) => home.prompted(`for topic ${n}`)))
  t.not(first.sessionId, second.sessionId)
  home.openGate('topics')
  await Promise.all(topics.map((topic) => stage.phone(topic).sees('for topic')))
  t.same(
    [...topics, group].map((chat) => stage.phone(chat).texts),
    [['for topic 0'], ['for topic 1'], []],
  )
})

t.test('the press of a stranger, or of a member whose turn it is not, decides nothing', async (t) => {
  const chat = fake.group()
  fake.write(friend, `${mention} ask rm everything`, { chat })
  const question = await stage.phone(chat).sees('asks for permission')
  async function answerTo(user, label) {
    const press = fake.press(user, question, label)
    await fake.until(() => fake.pressAnswer(press) !== undefined)
    return fake.pressAnswer(press)
  }
  t.equal(await answerTo(stranger, 'Allow once'), '')
  t.match(await answerTo(fake.user(1), 'Allow once'), /^Only an owner/)
  t.same(home.journal('permission'), [])
  await answerTo(owner, 'Deny')
  t.match(await home.journaled('permission'), { outcome: 'reject_once' })
})

t.test('a wait that Telegram imposes on a group is kept in all its topics', async (t) => {
  const group = fake.group()
  const [first, second] = [fake.topic(group), fake.topic(group)]
  fake.fail('sendMessage', 'rate-limit', { retryAfter: 3 })
  fake.write(owner, `${mention} echo one`, { chat: first })
  await gateway.logged(({ next }) => next === 'wait')
  fake.write(owner, `${mention} echo two`, { chat: second })
  await Promise.all([stage.phone(first).sees('one'), stage.phone(second).sees('two')])
  t.same(fake.violations, [])
})

stage.checkAtEnd(t)
