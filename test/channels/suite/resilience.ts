import { startHttpProxy, startSocksProxy } from '../../fakes/proxy.js'
import { Gateway, TOKEN } from '../../support/gateway.js'
import { Stage } from '../../support/stage.js'

export function resilienceSuite(t, platform) {
  t.test(
    'after kill -9 the cut turn is reported, the queue goes on, and what was written meanwhile is answered',
    async (t) => {
      const stage = await Stage.start(t, platform)
      const phone = stage.phone()
      await phone.write('hold never')
      await stage.home.prompted('hold never')
      await phone.write('echo stored')
      await phone.sees('Queued')
      await stage.gateway.kill('SIGKILL')
      await phone.write('echo meanwhile')
      await stage.gateway.start()
      await phone.sees(/^meanwhile/)
      t.match(
        phone.texts.filter((text) => !text.startsWith('Queued')),
        [/interrupted.*\/retry/, 'stored', 'meanwhile'],
      )
      t.same(stage.home.prompts(), ['hold never', 'echo stored', 'echo meanwhile'])
      stage.check(t)
    },
  )

  t.test('credentials that stop working stop that channel only, with the remedy in status', async (t) => {
    const stage = await Stage.start(t, platform, {}, (config) =>
      config.channels.push({ type: 'http', id: 'http', token: TOKEN }),
    )
    await stage.fake.revoke()
    t.match(await stage.gateway.actorWhen('channel/chat', ({ state }) => state === 'failed'), {
      restarts: 0,
      detail: platform.remedy,
    })
    t.match((await stage.gateway.cli('status')).stdout, platform.remedy)
    t.equal(await stage.gateway.http.ask('a', 'echo alive'), 'alive')
    stage.check(t)
  })

  t.test(
    'a second gateway waits for the account, gets it when the first dies, and loses it to --takeover',
    async (t) => {
      const stage = await Stage.start(t, platform)
      const { gateway: first, home } = stage
      const config = { ...first.config, gateway: { name: 'second' } }
      const second = Object.assign(new Gateway(), { home, configPath: home.write('second.json', config) })
      home.cleanups.push(() => second.kill('SIGKILL'))
      await second.start()
      await second.actorWhen('channel/chat', ({ detail }) => detail?.includes(`in use by process ${first.process.pid}`))
      await first.kill('SIGKILL')
      t.equal(await stage.phone().ask('echo by the second'), 'by the second')

      await first.start('--takeover')
      await second.actorWhen('channel/chat', ({ detail }) => detail?.includes('in use by'))
      await stage.online()
      t.equal(await stage.phone().ask('echo by the first'), 'by the first')
      t.equal(second.logs.filter(({ msg }) => msg === 'turn').length, 1)
    },
  )

  for (const [kind, startProxy] of Object.entries({ 'an HTTP': startHttpProxy, 'a SOCKS': startSocksProxy })) {
    t.test(`everything goes through ${kind} proxy, whose password stays secret`, async (t) => {
      const proxy = await startProxy({ login: 'me:proxy-password' })
      t.teardown(() => proxy.close())
      const stage = await Stage.start(t, platform, { proxy: proxy.url })
      t.equal(await stage.phone().ask('echo proxied'), 'proxied')
      t.ok(proxy.passed.length > 0)
      t.notMatch(stage.gateway.lines.join(), 'proxy-password')
    })
  }
}
