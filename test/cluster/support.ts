import { join } from 'node:path'
import which from 'which'
import { Daemon } from '../support/daemon.js'
import { Gateway } from '../support/gateway.js'
import { BIN, Home } from '../support/home.js'

const NATS_SERVER = which.sync('nats-server', { path: `${process.env.PATH}:/usr/sbin`, nothrow: true })

/** Options for a test that needs the broker. */
export const needsNats = { skip: !NATS_SERVER && 'nats-server is not installed' }

export class Nats extends Daemon {
  port = -1

  /** `config` is in the server's own format. */
  static start(t, config = '', flags = ['-js']) {
    const nats = new Nats().liveIn(new Home(t))
    nats.store = join(nats.home.path, 'store')
    nats.flags = [...flags, '-sd', nats.store, '-c', nats.home.write('nats.conf', `server_name: test\n${config}\n`)]
    return nats.start()
  }

  get url() {
    return `nats://127.0.0.1:${this.port}`
  }

  async start() {
    this.run([NATS_SERVER, '-a', '127.0.0.1', '-p', String(this.port), ...this.flags])
    this.port = Number(/:(\d+)$/.exec(await this.printed(/Listening for client connections/))[1])
    await this.printed(/Server is ready/)
    return this
  }
}

export class Host extends Daemon {
  /** What the command line starts with. */
  wrapper = []

  /** It lends the scripted agent as `coder`, unless `edit(config, host)` changes that. */
  static create(t, name, natsUrl, edit = () => {}) {
    const host = new Host().liveIn(new Home(t))
    const config = { cluster: { natsUrl, hostName: name }, protocol: { agents: { coder: host.home.agent() } } }
    edit(config, host)
    host.name = name
    host.configPath = host.home.write('config.json', config)
    return host
  }

  start() {
    return this.run([...this.wrapper, process.execPath, BIN, 'host', '--config', this.configPath])
  }
}

export const online = (gateway, name) => gateway.actorWhen(`host/${name}`, ({ activity }) => activity === 'online')

/** A gateway whose default agent is `coder` on any host. `edit` is as for `Gateway`. */
export const startGateway = (t, natsUrl, edit = () => {}) =>
  Gateway.start(t, (config, gateway) => {
    config.cluster = { natsUrl }
    config.protocol = { agent: { preset: 'coder', host: 'any' }, agents: { local: gateway.home.agent() } }
    edit(config, gateway)
  })

/** A broker, a gateway and its hosts, all online. */
export async function startCluster(t, { names = ['alpha'], broker, editGateway, editHost } = {}) {
  const nats = await Nats.start(t, broker)
  const hosts = names.map((name) => Host.create(t, name, nats.url, editHost).start())
  const gateway = await startGateway(t, nats.url, editGateway)
  for (const name of names) await online(gateway, name)
  return { nats, gateway, hosts, host: hosts[0] }
}
