import t from 'tap'
import { Host, Nats, needsNats } from '../cluster/support.js'
import { NEEDS_BROWSER, startWeb } from './browser.js'

t.test('the dashboard shows hosts as they come and go', { skip: NEEDS_BROWSER.skip || needsNats.skip }, async (t) => {
  const nats = await Nats.start(t)
  const { gateway, visit } = await startWeb(t, (config) => {
    config.cluster = { natsUrl: nats.url }
    config.protocol = { agent: { preset: 'coder', host: 'alpha' } }
  })
  const view = await visit(t, { link: `${gateway.link('http').dashboardLink}/actors` })
  await view.sees(/host\/alpha.*has not announced itself.*stopped/, 'tr')

  const host = Host.create(t, 'alpha', nats.url, ({ cluster }) => Object.assign(cluster, { capacity: 3 })).start()
  t.equal(await gateway.http.ask('a', 'echo there'), 'there')
  await view.sees(/host\/alpha.*coder: 1 of 3 processes.*online/, 'tr')
  const buttons = (name) => view.page.getByRole('button', { name }).count()
  t.equal(await buttons(/: (cluster|host\/alpha)$/), 0, 'no button offers what cannot be done')
  t.equal(await buttons(/: channel\/http$/), 2)

  await host.kill()
  await view.sees(/host\/alpha.*is gone.*stopped/, 'tr')
  t.same(view.errors, [])
})
