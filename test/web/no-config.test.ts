import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { AGENT_COMMAND } from '../support/home.js'
import { NEEDS_BROWSER, startBrowser } from './browser.js'

t.test(
  'with no config at all, the form saves one for the directory, and the flags still hold',
  NEEDS_BROWSER,
  async (t) => {
    const gateway = Gateway.create(t)
    const { home } = gateway
    gateway.configPath = undefined
    gateway.directory = home.workspace
    home.env.NODE_OPTIONS = `--import ${new URL('../support/any-port.js', import.meta.url)}`
    const start = () => gateway.start('--agent', AGENT_COMMAND, '--web')
    const [visit] = await Promise.all([startBrowser(t), start()])

    const view = await visit(t, { link: `${gateway.link('web').dashboardLink}/config` })
    await view.sees(`${home.workspace} has no config file of its own`, '.config')
    await view.unfold('policy')
    await view.field('policy.default').selectOption('allow')
    await view.button('Save and apply').click()
    await view.sees('Reloaded the config. Changed: policy.', '[role=status]')
    const { directories } = JSON.parse(readFileSync(join(home.path, '.tia-gateway/directories.json'), 'utf8'))
    t.same(directories, { [home.workspace]: { config: { policy: { default: 'allow' } } } })

    await view.page.getByRole('link', { name: 'Back to the chat' }).click()
    await view.send('ask make all')
    await view.sees('outcome:allow_once')
    t.same(view.errors, [])

    await gateway.kill()
    await start()
    const later = await visit(t, { link: gateway.link('web').webLink })
    await later.send('ask make again')
    t.match((await later.settled()).at(-1), 'outcome:allow_once')

    await later.page.goto(`${gateway.link('web').dashboardLink}/config`)
    await later.unfold('channels')
    await later.page.getByLabel('Type of a new entry').selectOption('http')
    await later.button('Add: channels').click()
    await later.button('Save and apply').click()
    await gateway.logged(({ msg }) => msg.includes('Added: http-1'))
    t.match(
      await gateway.call('links'),
      [{ channelId: 'http-1', webLink: /^http/ }],
      'an http channel takes the page over',
    )
  },
)
