import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { callGateway } from '../../src/control/client.js'
import { Daemon } from './daemon.js'
import { BIN, Home } from './home.js'
import { HttpClient } from './http-client.js'
import { SocketClient } from './socket-client.js'
import { eventually, whenever } from './waiting.js'

export const TOKEN = 'test-token-0123456789abcdef'

const recordIn = (folder) => JSON.parse(readFileSync(join(folder, 'running.json'), 'utf8'))

/** The built gateway, run as a service would run it. */
export class Gateway extends Daemon {
  /** `edit(config, gateway)` may change the default config, which has the scripted agent behind `http` and `ws`. */
  static create(t, edit = () => {}) {
    const home = new Home(t)
    const gateway = new Gateway().liveIn(home)
    gateway.config = {
      gateway: {},
      protocol: { agent: home.agent() },
      channels: [
        { type: 'http', id: 'http', token: TOKEN },
        { type: 'websocket', id: 'ws', token: TOKEN },
      ],
    }
    edit(gateway.config, gateway)
    gateway.configPath = gateway.saveConfig()
    return gateway
  }

  static async start(t, edit, ...flags) {
    return Gateway.create(t, edit).start(...flags)
  }

  /** Returns the file's path. */
  saveConfig(config = this.config) {
    return this.home.write('config.json', config)
  }

  /** Lets `sabotage` work from the next start on. */
  allowSabotage() {
    this.home.env.NODE_OPTIONS = `--import ${new URL('saboteur.js', import.meta.url)}`
  }

  /** Has an actor's thread `spin`, `leak` or `throw`, and resolves with the actor's status before that. */
  async sabotage(name, misdeed) {
    const actor = await this.actorWhen(name, ({ state }) => state === 'running')
    this.home.write(`thread-${actor.threadId}`, misdeed)
    return actor
  }

  get logs() {
    return this.lines.map((line) => JSON.parse(line))
  }

  async start(...flags) {
    const config = this.configPath ? ['--config', this.configPath] : []
    const { process: child } = this.run([process.execPath, BIN, 'supervise', ...config, ...flags], this.directory)
    await whenever(this.events, 'line', () => {
      if (child.exitCode !== null) throw new Error(`the gateway exited:\n${this.recentLines.join('\n')}`)
      return this.recentLines.some((line) => line.includes('Started tia-gateway'))
    })
    this.links = await this.call('links')
    return this
  }

  async crashAndRestart() {
    await this.kill('SIGKILL')
    await this.start()
  }

  get folder() {
    const all = join(this.home.path, '.tia-gateway/gateways')
    const isOwn = (folder) => existsSync(join(folder, 'running.json')) && recordIn(folder).file === this.configPath
    return readdirSync(all)
      .map((name) => join(all, name))
      .find(isOwn)
  }

  async call(method, ...args) {
    const { exited } = this
    try {
      return await callGateway(recordIn(this.folder), method, args)
    } catch (error) {
      if (error.code === 'GATEWAY_GONE') error.death = { exit: await exited, lastLines: this.lines.slice(-40) }
      throw error
    }
  }

  cli(...args) {
    return this.home.cli(args)
  }

  async actor(name) {
    return (await this.call('status')).actors.find((actor) => actor.name === name)
  }

  /** Resolves with the actor's status once it passes `test`. */
  actorWhen(name, test) {
    return eventually(async () => {
      const actor = await this.actor(name)
      return actor && test(actor) && actor
    })
  }

  logged(test) {
    return whenever(this.events, 'line', () => this.logs.find(test))
  }

  link(channelId) {
    return this.links.find((link) => link.channelId === channelId)
  }

  get http() {
    return new HttpClient(this.link('http'))
  }

  async socket(chatId, channelId = 'ws') {
    const client = await SocketClient.open(this.link(channelId), chatId)
    this.home.cleanups.push(() => client.socket.terminate())
    return client
  }
}
