import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Database } from '../../src/store/database.js'
import { MAX_WAITING } from '../../src/store/inbox.js'
import { MIGRATIONS } from '../../src/store/migrations.js'
import { Store } from '../../src/store/store.js'
import { Home } from '../support/home.js'

const home = new Home(t)
const sender = { id: 'ws', role: 'owner' }
const add = ({ inbox }, id, command) =>
  inbox.add({ message: { chat: 'ws:a', id, key: id, sender, text: id }, command }, () => false)
const answer = (seq) => ({ kind: 'answer', to: [{ seq, id: 'x' }], outcome: 'completed', events: [] })

async function open(t, name = t.name) {
  const store = await Store.open(join(home.path, name, 'gateway.db'))
  t.teardown(() => store.close())
  return store
}

t.test('the state is private, and only one gateway has it open', async (t) => {
  await open(t, 'private')
  const path = join(home.path, 'private')
  t.same(
    [path, `${path}/gateway.db`, `${path}/gateway.db-wal`].map((file) => statSync(file).mode & 0o777),
    [0o700, 0o600, 0o600],
  )
  await t.rejects(Store.open(`${path}/gateway.db`), { code: 'STORE_LOCKED' })
})

t.test('a damaged or newer database is refused and left as it is', async (t) => {
  const damaged = home.write('damaged.db', 'not a database, but long enough to be taken for one'.repeat(100))
  await t.rejects(Store.open(damaged), { code: 'STORE_DAMAGED', message: /not a database.*Nothing was deleted/ })
  t.match(readFileSync(damaged, 'utf8'), /^not a database/)

  const newer = join(home.path, 'newer.db')
  const db = await Database.open(newer)
  db.run(`PRAGMA user_version = ${MIGRATIONS.length + 1}`)
  db.close()
  await t.rejects(Store.open(newer), { code: 'STORE_TOO_NEW' })
})

t.test('work that fails is undone, and costs the work that shared its commit nothing', async (t) => {
  const store = await open(t)
  const failing = (tables) => add(tables, 'bad') && JSON.parse('{')
  const results = await Promise.allSettled(
    [(tables) => add(tables, 'a'), failing, (tables) => add(tables, 'b')].map((work) => store.transact(work)),
  )
  t.same(
    results.map(({ status }) => status),
    ['fulfilled', 'rejected', 'fulfilled'],
  )
  t.same(
    store.tables.inbox.queue(1, -1).map(({ text }) => text),
    ['a', 'b'],
  )
})

t.test('a full queue refuses prompts, and still takes the commands that empty it', async (t) => {
  const store = await open(t)
  await store.transact((tables) => Array.from({ length: MAX_WAITING }, (_, n) => add(tables, `m${n}`)))
  await t.rejects(
    store.transact((tables) => add(tables, 'more')),
    { code: 'QUEUE_FULL' },
  )
  t.match(await store.transact((tables) => add(tables, 'clear', { name: 'clear', urgent: true })), { duplicate: false })
})

t.test('pruning keeps what is unfinished or undelivered, and the newest rows', async (t) => {
  const store = await open(t)
  const { history, inbox, outbox } = store.tables
  await store.transact((tables) => {
    for (const id of ['delivered', 'undelivered', 'waiting', 'newest']) add(tables, id)
    for (const seq of [1, 2, 4]) inbox.finish({ conversation: 1, chat: 'ws:a', answer: answer(seq) })
    for (const seq of [1, 3]) outbox.markDelivered('ws:a', seq)
  })
  t.equal(await store.transact(() => history.prune(Date.now() - 60_000)), 0)
  await store.transact(() => history.prune(Date.now() + 1))
  const { messages, replies } = history.of('ws:a', 1)
  t.same(
    [messages.map(({ text }) => text), replies.map(({ seq }) => seq)],
    [
      ['waiting', 'newest'],
      [2, 3],
    ],
  )
})
