import { join } from 'node:path'
import t from 'tap'
import { Home, ROOT } from './support/home.js'
import { HttpClient } from './support/http-client.js'

const { GatewayError, startGateway } = await import(join(ROOT, 'dist/index.js'))
const home = new Home(t)
process.env.HOME = home.path

t.test('a program starts a gateway from an object, stops it, and starts it again', async (t) => {
  const config = { protocol: { agent: home.agent() }, channels: [{ type: 'http' }] }
  const records = []
  for (const turn of [1, 2]) {
    const gateway = await startGateway(config, { directory: home.workspace, onLog: (record) => records.push(record) })
    t.match(await new HttpClient(gateway.links()[0]).ask('a', 'whoami'), `turn:${turn}`)
    await gateway.stop()
    t.same(home.pids(), [])
  }
  t.equal(records.filter(({ message }) => message === 'turn').length, 2)
})

t.test('a bad config is an error with a code', async (t) => {
  const error = await startGateway({ chanels: [] }).catch((error) => error)
  t.ok(error instanceof GatewayError)
  t.match(error, { code: 'CONFIG_INVALID', message: 'chanels: unknown key. Did you mean "channels"?' })
})
