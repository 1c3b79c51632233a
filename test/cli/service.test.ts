import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { launchd } from '../../src/os/service/launchd.js'
import { Home } from '../support/home.js'

const NEEDS_LINUX = { skip: process.platform !== 'linux' && 'systemd is for Linux' }

t.test('a service keeps the variables that it needs, quoted', NEEDS_LINUX, async (t) => {
  const home = new Home(t)
  home.program('systemctl', 'echo "$@" >> "$HOME/calls"')
  const config = home.write('my $conf 100%.json', {
    gateway: { name: 'mine' },
    protocol: { agent: home.agent() },
    channels: [{ type: 'http', token: `\${MY_TOKEN}` }],
  })
  // Nothing else is on the PATH, so the machine's own systemctl cannot be found.
  const env = { PATH: join(home.path, 'bin'), MY_TOKEN: 'a"b\\c %h $x\nUser=x', no_proxy: 'localhost', OTHER: 'x' }
  const service = (action, more) => home.cli(['service', action, '-c', config], { env: { ...env, ...more } })
  const file = join(home.path, '.config/systemd/user/tia-gateway-mine.service')

  t.match(await service('install', { PATH: home.workspace }), { status: 1, stderr: /There is no "systemctl"/ })
  t.match(await service('install'), { status: 0, stdout: /keeps PATH, MY_TOKEN, no_proxy as/ })
  const unit = readFileSync(file, 'utf8')
  t.match(unit, `"supervise" "--config" "${home.path}/my $$conf 100%%.json"\n`)
  t.match(unit, String.raw`Environment="MY_TOKEN=a\"b\\c %%h $x\nUser=x"`)
  t.equal(statSync(file).mode & 0o777, 0o600)
  await service('uninstall')
  t.notOk(existsSync(file))
  t.match(
    readFileSync(join(home.path, 'calls'), 'utf8'),
    /daemon-reload\n.* enable .*\n.* restart .*\n.* disable --now/,
  )
  t.same(readdirSync(join(file, '..')), [])
})

t.test('a launchd file keeps text as text', async (t) => {
  const service = { id: 'x', command: ['a&b'], directory: '/', stopTimeoutSeconds: 35, errorFile: '/e' }
  const plist = launchd.describe({ ...service, environment: { A: '</string>' } })
  t.match(plist, '<array><string>a&#38;b</string></array>')
  t.match(plist, '<key>A</key><string>&#60;/string&#62;</string>')
})
