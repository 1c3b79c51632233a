import { setImmediate as nextLoopTurn } from 'node:timers/promises'
import t from 'tap'
import { Mailbox } from '../../src/actors/mailbox.js'

t.test('takes one message at a time, in order, also while a handler waits', async (t) => {
  const seen = []
  const mailbox = new Mailbox(async ({ n, reply }) => {
    seen.push(`start ${n}`)
    await nextLoopTurn()
    seen.push(`end ${n}`)
    reply?.(n)
  }, t.fail)
  mailbox.tell({ n: 1 })
  const answer = mailbox.ask((reply) => ({ n: 2, reply }), 60_000)
  t.same([seen, mailbox.depth], [[], 2], "nothing runs on the sender's stack")
  t.equal(await answer, 2)
  t.same(seen, ['start 1', 'end 1', 'start 2', 'end 2'])
})

t.test('an ask ends at its deadline', async (t) => {
  await t.rejects(
    new Mailbox(() => {}, t.fail).ask(() => ({}), 5),
    { code: 'ACTOR_TIMEOUT' },
  )
})

t.test('a handler that throws ends the actor, and every ask with it', async (t) => {
  const crashes = []
  const mailbox = new Mailbox(
    (message) => Promise.reject(message),
    (error) => crashes.push(error),
  )
  mailbox.tell('first')
  await t.rejects(
    mailbox.ask(() => 'second', 60_000),
    { code: 'ACTOR_GONE' },
  )
  await t.rejects(
    mailbox.ask(() => 'third', 60_000),
    { code: 'ACTOR_GONE' },
  )
  t.same(crashes, ['first'])
})
