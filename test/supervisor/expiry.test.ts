import { join } from 'node:path'
import t from 'tap'
import { DAY } from '../../src/base/time.js'
import { Store } from '../../src/store/store.js'
import { clean } from '../../src/supervisor/housekeeping.js'
import { Home } from '../support/home.js'

t.test('what a session said before it came to us expires like the rest of its history', async (t) => {
  const home = new Home(t)
  const store = await Store.open(join(home.path, 'gateway.db'))
  home.cleanups.push(() => store.close())
  const { bindings, chatList, history, inbox } = store.tables
  const config = { gateway: { mediaTempDir: home.workspace, fileTtlMs: DAY, historyDays: 180 } }
  const names = ['forgotten', 'in-use', 'recent']
  const take = (name) => {
    const conversation = bindings.bind(`http:${name}`, { scope: 'agent', sessionId: name, cwd: '/' })
    history.savePrologue(conversation, [{ role: 'user', events: [{ type: 'text', text: name }] }])
  }
  const now = Date.now()
  const clock = t.capture(Date, 'now', () => now - 200 * DAY)
  await store.transact(() => {
    take('forgotten')
    take('in-use')
    const message = { chat: 'http:in-use', id: 'm', key: 'm', sender: { id: 'http', role: 'owner' }, text: 'hello' }
    inbox.add({ message }, () => false)
  })
  clock.restore()
  await store.transact(() => {
    take('recent')
    chatList.adopt('http', [{ scope: 'agent', sessionId: 'in-use', cwd: '/', updatedAt: now }])
  })
  const kept = () => names.filter((name) => history.prologueOf(bindings.find(`http:${name}`).conversation).length > 0)

  await clean({ store, config: { gateway: { ...config.gateway, historyDays: Number.POSITIVE_INFINITY } } })
  t.same(kept(), names)
  t.same(await clean({ store, config }), { files: 0, records: 2 })
  t.same(kept(), ['recent'])
})
