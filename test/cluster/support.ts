import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import which from 'which'
import { Gateway } from '../support/gateway.js'
import { BIN, Home } from '../support/home.js'
import { whenever } from '../support/waiting.js'

const NATS_SERVER = which.sync('nats-server', { path: `${process.env.PATH}:/usr/sbin`, nothrow: true })

/** Options for a test that needs the broker. */
export const needsNats = { skip: !NATS_SERVER && 'nats-server is not installed' }

/** A program that can be started again, with every line that it has printed. */
class Daemon {
  lines = []
  events = new EventEmitter().setMaxListeners(0)

  constructor(t) {
    this.home = new Home(t)
    this.home.cleanups.push(() => this.kill('SIGKILL'))
  }

  run([command, ...args]) {
    this.lines = []
    this.process = spawn(command, args, { cwd: this.home.path, env: this.home.env })
    this.exited = once(this.process, 'close')
    for (const input of [this.process.stdout, this.process.stderr])
      createInterface({ input }).on('line', (line) => this.events.emit('line', this.lines.push(line)))
    return this
  }

  printed(pattern) {
    return whenever(this.events, 'line', () => this.lines.find((line) => pattern.test(line)))
  }

  /** Resolves with the exit status. */
  async kill(signal = 'SIGTERM') {
    this.process?.kill(signal)
    return (await this.exited)?.[0]
  }
}

export class Nats extends Daemon {
  port = -1

  /** `config` is in the server's own format. */
  static start(t, config = '', flags = ['-js']) {
    const nats = new Nats(t)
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
    const host = new Host(t)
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

/** A way to a loopback port that can be cut: what is sent then vanishes, and neither end is told. */
export class Cable {
  #sockets = new Set()
  #whole = true

  static async to(t, port) {
    const cable = new Cable()
    const server = createServer((near) => cable.#join(near, port))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    cable.url = `nats://127.0.0.1:${server.address().port}`
    t.teardown(() => {
      server.close()
      for (const socket of cable.#sockets) socket.destroy()
    })
    return cable
  }

  cut() {
    this.#whole = false
    for (const socket of this.#sockets) socket.unpipe().resume()
  }

  /** The old connections stay dead. */
  mend() {
    this.#whole = true
  }

  #join(near, port) {
    if (!this.#whole) return near.destroy()
    const far = connect(port, '127.0.0.1')
    for (const socket of [near, far]) this.#sockets.add(socket.on('error', () => {}))
    near.pipe(far).pipe(near)
  }
}
